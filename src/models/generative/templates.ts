import type { WordTokenizer } from "../../backbones/tokenizer.js";
import { sumBy } from "../../collections.js";
import { MODALITIES, type Modality } from "../../document/document.js";
import { type Schema, templateParts } from "../../document/schema.js";
import { shortType } from "../../document/type-names.js";
import { inWords } from "../deeia/prompts.js";
import { encodePhrase } from "../passage.js";
import type { GenerativeConfig } from "./config.js";

/** An event type as tokens: `life die : victim [ people ; ] died in place [ ] .`, less the arguments. */
export interface Template {
  type: string;
  /** No label is the beginning of another. */
  label: number[];
  /** Each role, with the tokens that lead up to its arguments; and those after the last role. */
  roles: { role: string; before: number[] }[];
  ending: number[];
}

export interface Templates {
  types: Template[];
  /** Empty for a model that does not tell modality. */
  modalities: { modality: Modality; label: number[] }[];
  /** The tokens that open the output, end an argument, end a role, and end the output. */
  opening: number[];
  endOfArgument: number;
  endOfRole: number;
  endOfEvents: number;
  /** Every token that the model may choose without copying it from the text. */
  choices: number[];
}

export function templatesFor({ eventTypes }: Schema, config: GenerativeConfig, tokenizer: WordTokenizer): Templates {
  const encode = (phrase: string): number[] => encodePhrase(tokenizer, phrase).flatMap(({ ids }) => ids);
  const [colon, endOfArgument, endOfRole] = [":", ";", "]"].map((mark) => tokenizer.ids(mark).at(-1) as number);
  const labels = eventTypes.map(({ name }) => encode(inWords(shortType(name))).filter((id) => id !== colon));
  const types = eventTypes.map(({ name, template }, index): Template => {
    const isAmbiguous = labels.some((other, place) => place !== index && String(other) === String(labels[index]));
    const parts = templateParts(template);
    return {
      type: name,
      label: [...labels[index], ...(isAmbiguous ? encode(`# ${index}`) : []), colon],
      roles: parts.flatMap((role, place) =>
        place % 2 === 1 ? { role, before: encode(`${parts[place - 1]} ${inWords(role)} [`) } : [],
      ),
      ending: encode(`${parts[parts.length - 1]} .`),
    };
  });
  const modalities = config.modality ? MODALITIES.map((modality) => ({ modality, label: encode(modality) })) : [];
  const endOfEvents = tokenizer.separator;
  const choices = [
    ...new Set([endOfArgument, endOfRole, endOfEvents, ...[...types, ...modalities].flatMap(({ label }) => label)]),
  ];
  return {
    types,
    modalities,
    opening: [tokenizer.separator, tokenizer.first],
    endOfArgument,
    endOfRole,
    endOfEvents,
    choices,
  };
}

/** The most tokens that it can take to finish the output, once an event or an argument is begun. */
export function longestUnfinished({ types, modalities }: Templates, { maxArgumentTokens }: GenerativeConfig): number {
  const lengths = types.map(
    ({ label, roles, ending }) => label.length + sumBy(roles, ({ before }) => before.length + 1) + ending.length,
  );
  return Math.max(...lengths) + Math.max(0, ...modalities.map(({ label }) => label.length)) + maxArgumentTokens + 3;
}
