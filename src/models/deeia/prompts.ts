import type { WordTokenizer } from "../../backbones/tokenizer.js";
import { sumBy } from "../../collections.js";
import { type EventType, type Schema, templateParts } from "../../document/schema.js";
import { shortType } from "../../document/type-names.js";
import { encodePhrase, type Pieces } from "../passage.js";
import type { DeeiaConfig } from "./config.js";

/** The role of the slot for an event's time. No template can name it, since it has a brace. */
export const TIME_ROLE = "{time}";

export interface PromptWord extends Pieces {
  /** Absent from a marker. */
  text?: string;
  /** Set on the words that name a role: they are its slot. */
  role?: string;
}

/** One event type's part of the multi-event prompt (Eq. 2). */
export interface Prompt {
  label: PromptWord[];
  template: PromptWord[];
  /** Its length, markers included. */
  tokens: number;
  roles: { name: string; slots: number }[];
}

/** "ExplosiveDevice" and "explosive_device" both become "explosive device". */
export function inWords(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[_.:-]+/g, " ");
  return spaced.trim().toLowerCase() || name;
}

/** The most specific part of a dotted name that says something. */
export function typeLabel(name: string): string {
  return inWords(shortType(name).split(".").findLast(Boolean) ?? name);
}

function promptFor(
  { name, roles, template }: EventType,
  slots: readonly number[],
  time: boolean,
  tokenizer: WordTokenizer,
): Prompt {
  const encode = (text: string, role?: string): PromptWord[] =>
    encodePhrase(tokenizer, text).map((word) => ({ ...word, role }));
  const label = encode(typeLabel(name));
  const words = [
    ...templateParts(template).flatMap((part, index) => (index % 2 === 0 ? encode(part) : encode(inWords(part), part))),
    ...(time ? encode("when", TIME_ROLE) : []),
  ];
  return {
    label,
    template: words,
    tokens: 2 + sumBy([...label, ...words], ({ ids }) => ids.length),
    roles: [
      ...roles.map((role, index) => ({ name: role, slots: slots[index] })),
      ...(time ? [{ name: TIME_ROLE, slots: 1 }] : []),
    ],
  };
}

export function promptsFor(
  schema: Schema,
  { slots, time }: DeeiaConfig,
  tokenizer: WordTokenizer,
): Map<string, Prompt> {
  return new Map(schema.eventTypes.map((type, index) => [type.name, promptFor(type, slots[index], time, tokenizer)]));
}
