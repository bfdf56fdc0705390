import { sumBy } from "../../collections.js";
import type { Modality } from "../../document/document.js";
import type { Schema } from "../../document/schema.js";
import { typeFamily } from "../../document/type-names.js";
import type { Range } from "../../document/words.js";
import type { Passage } from "../passage.js";
import { bucket, type Feature, flag } from "./features.js";
import { type Mention, wordsOf } from "./mentions.js";
import { antecedents } from "./pairs.js";

/** An argument, as far as comparing two events needs it. */
export interface Participant {
  role: string;
  head: string;
  entity: unknown;
}

/** A trigger with its arguments and its surroundings. */
export interface EventCue extends Mention {
  /** The first level of its type's dotted name, and the first two. */
  kind: string;
  family: string;
  participants: Participant[];
  /** The longer words near it, and the numbers nearest. */
  context: Set<string>;
  numbers: Set<string>;
  /** Its place among the triggers whose types have the same first two parts. */
  orderInFamily: number;
  before: string;
  modality?: Modality;
}

const NUMBER = /^(\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|scores|hundreds?|thousands?)$/;
const DETERMINERS = ["the", "a", "an", "this", "that", "s", "another", "other", "similar"];

/** Adds the cues to `triggers`, in place. `entityAt` gives, for a word, something that is equal for all mentions of one entity. */
export function describeEvents<T extends Mention & { arguments: readonly (Range & { role: string })[] }>(
  passage: Passage,
  schema: Schema,
  triggers: readonly T[],
  entityAt: (word: number) => unknown,
): (T & EventCue)[] {
  const seen = new Map<string, number>();
  return triggers.map((trigger) => {
    const { start, end } = passage.sentences[trigger.sentence];
    const around = (back: number, ahead: number): string[] =>
      wordsOf(passage, { start: Math.max(start, trigger.start - back), end: Math.min(end, trigger.start + ahead) });
    const { name } = schema.eventTypes[trigger.type];
    const family = typeFamily(name);
    const orderInFamily = seen.get(family) ?? 0;
    seen.set(family, orderInFamily + 1);
    return Object.assign(trigger, {
      kind: family.split(".")[0],
      family,
      orderInFamily,
      participants: trigger.arguments.map(({ role, end: after }) => ({
        role,
        head: passage.words[after - 1].text.toLowerCase(),
        entity: entityAt(after - 1),
      })),
      context: new Set(around(20, 20).flatMap((word) => (word.length > 3 ? word.slice(0, 6) : []))),
      numbers: new Set(around(6, 7).filter((word) => NUMBER.test(word))),
      before: around(3, 0).findLast((word) => DETERMINERS.includes(word)) ?? "",
    });
  });
}

const same = (a: Participant, b: Participant): boolean =>
  a.head === b.head || (a.entity !== undefined && a.entity === b.entity);
const shared = (a: Set<string>, b: Set<string>): number => sumBy(a, (word) => Number(b.has(word)));
const plural = ({ wording }: EventCue): number => Number(wording.endsWith("s"));

/** How many of the roles that both events fill have someone in common, and how many have not. */
function roleAgreement(a: EventCue, b: EventCue, agreeing: boolean): number {
  return sumBy(new Set(a.participants.map(({ role }) => role)), (role) => {
    const [ours, theirs] = [a, b].map(({ participants }) => participants.filter((other) => other.role === role));
    return Number(theirs.length > 0 && ours.some((x) => theirs.some((y) => same(x, y))) === agreeing);
  });
}

function kinship(a: EventCue, b: EventCue): number {
  if (a.type === b.type) return 3;
  return a.family === b.family ? 2 : Number(a.kind === b.kind);
}

export const EVENT_PAIR_FEATURES: Feature<[EventCue, EventCue]>[] = [
  bucket([2, 3, 4, 6, 9, 14, 24], (a, b) => a.order - b.order),
  bucket([1, 2, 3, 5, 8, 16], (a, b) => a.sentence - b.sentence),
  bucket([2, 3, 5, 9], (a, b) => Math.abs(a.orderInFamily - b.orderInFamily)),
  bucket([1, 2, 4], (_, b) => b.sentence),
  bucket([1, 2, 4], (_, b) => b.orderInFamily),
  { size: 4, of: kinship },
  flag((a, b) => a.wording === b.wording),
  flag((a, b) => a.wording.slice(0, 4) === b.wording.slice(0, 4)),
  { size: 4, of: (a, b) => 2 * plural(a) + plural(b) },
  { size: DETERMINERS.length + 1, of: (a) => DETERMINERS.indexOf(a.before) + 1 },
  bucket([1, 2], (a, b) => roleAgreement(a, b, true)),
  bucket([1, 2], (a, b) => roleAgreement(a, b, false)),
  flag((a, b) => a.participants.some((x) => b.participants.some((y) => same(x, y)))),
  { size: 9, of: (a, b) => 3 * Math.min(2, a.participants.length) + Math.min(2, b.participants.length) },
  bucket([1, 2, 3, 5, 8], (a, b) => (a.sentence === b.sentence ? 0 : shared(a.context, b.context))),
  { size: 3, of: (a, b) => (a.numbers.size === 0 || b.numbers.size === 0 ? 0 : shared(a.numbers, b.numbers) ? 1 : 2) },
  flag((a, b) => a.modality === b.modality),
];

const denies = (a: EventCue, b: EventCue): boolean => a.modality === "negated" && b.modality === "actual";

/** Never one event: two of different kinds, by the first part of their types' names; one that happened and one that did not. */
function mayCorefer(a: EventCue, b: EventCue): boolean {
  return kinship(a, b) > 0 && a.start !== b.start && !denies(a, b) && !denies(b, a);
}

export function eventAntecedents<T extends EventCue>(triggers: readonly T[]): T[][] {
  return antecedents(triggers, (trigger) => [trigger.family, `${trigger.type}`, trigger.wording]).map(
    (candidates, index) => candidates.filter((other) => mayCorefer(triggers[index], other)),
  );
}
