// The grammar of the output, which is also its parser. Training answers its choices from the gold events, and decoding
// from the model, so the model learns and makes only the choices that the templates and the text leave open.
import type { Modality } from "../../document/document.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { GenerativeConfig } from "./config.js";
import type { Part } from "./parts.js";
import { longestUnfinished, type Templates } from "./templates.js";

/** An option is an index: first come the templates' choices, then the rows of the part. */
export interface Choice {
  /** Whether an event or an argument follows; or the next token of a type, of an argument's span or of a modality. */
  kind: "event" | "argument" | "type" | "span" | "modality";
  options: number[];
  /** The option that ends the events, the role or the argument, where that can end here. */
  stop?: number;
  /** How many tokens of this type, argument or modality have been written. */
  depth: number;
  role?: string;
}

export interface Decision {
  option: number;
  probability: number;
}

export interface WrittenArgument extends Range {
  role: string;
  score: number;
}

export interface WrittenEvent {
  type: string;
  score: number;
  modality?: Modality;
  arguments: WrittenArgument[];
}

export type Writing<Result> = Generator<Choice, Result, Decision>;

/** Writes filled templates for one part. */
export class Writer {
  /** The output so far, which is the decoder's input. */
  readonly written: number[];
  /** Each option's token. */
  readonly optionIds: number[];
  /** For each row, the last row of the longest argument that can begin there, if any can. */
  private readonly reach: (number | undefined)[];
  private readonly firstRow: number;
  /** Past this length nothing is begun, as it might not end within the decoder's positions. */
  private readonly fullAt: number;

  constructor(
    readonly templates: Templates,
    readonly part: Part,
    private readonly config: GenerativeConfig,
    maxTokens: number,
  ) {
    this.written = [...templates.opening];
    this.optionIds = [...templates.choices, ...part.tokens.map(({ id }) => id)];
    this.firstRow = templates.choices.length;
    this.reach = part.tokens.map((_, row) => this.reachFrom(row));
    this.fullAt = maxTokens - longestUnfinished(templates, config);
  }

  /**
   * The output of `events` if `made` are its decisions so far and the next few choices each stop, as most do. The decoder
   * can read that ahead in one run.
   */
  guess(most: number, made: readonly Decision[], choices: number): number[] {
    // The copy shares all but the output.
    const copy: Writer = Object.assign(Object.create(this), { written: [...this.templates.opening] });
    const writing = copy.events(most);
    let step = writing.next();
    for (const decision of made) step = writing.next(decision);
    for (let left = choices; left > 0 && !step.done && step.value.kind !== "event"; left--) {
      const { stop, kind, options } = step.value;
      if (stop === undefined && kind !== "modality") break;
      step = writing.next({ option: stop ?? options[0], probability: 1 });
    }
    return copy.written;
  }

  optionOf(id: number): number {
    return this.templates.choices.indexOf(id);
  }

  /** The option that begins an argument with just these words, if one can have them. */
  optionAt({ start, end }: Range): number | undefined {
    const [first, last] = [this.part.wordAt.indexOf(start), this.part.wordAt.lastIndexOf(end - 1)];
    return last >= 0 && last <= (this.reach[first] ?? -1) ? this.firstRow + first : undefined;
  }

  *events(most: number): Writing<WrittenEvent[]> {
    const events: WrittenEvent[] = [];
    while (events.length < most && this.written.length < this.fullAt) {
      const { chosen: template, score } = yield* this.oneOf("type", this.templates.types);
      if (!template) break;
      const event: WrittenEvent = { type: template.type, score, arguments: [] };
      for (const { role, before } of template.roles) {
        this.written.push(...before);
        event.arguments.push(...(yield* this.arguments(role)));
        this.written.push(this.templates.endOfRole);
      }
      this.written.push(...template.ending);
      const { modalities } = this.templates;
      if (modalities.length > 0) event.modality = (yield* this.oneOf("modality", modalities)).chosen?.modality;
      events.push(event);
    }
    this.written.push(this.templates.endOfEvents);
    return events;
  }

  /** Writes one of the labels, a token at a time. In place of a type, the events may end. */
  private *oneOf<T extends { label: number[] }>(
    kind: "type" | "modality",
    labelled: readonly T[],
  ): Writing<{ chosen?: T; score: number }> {
    let live = labelled;
    let score = 1;
    for (let depth = 0; depth < live[0].label.length; depth++) {
      const options = [...new Set(live.map(({ label }) => this.optionOf(label[depth])))];
      const opensEvent = kind === "type" && depth === 0;
      const stop = opensEvent ? this.optionOf(this.templates.endOfEvents) : undefined;
      const { option, probability } = yield { kind: opensEvent ? "event" : kind, options, stop, depth };
      if (option === stop) return { score };
      this.written.push(this.optionIds[option]);
      live = live.filter(({ label }) => label[depth] === this.optionIds[option]);
      score *= probability;
    }
    return { chosen: live[0], score };
  }

  private *arguments(role: string): Writing<WrittenArgument[]> {
    const found: WrittenArgument[] = [];
    const stop = this.optionOf(this.templates.endOfRole);
    let starts = this.reach.flatMap((last, row) => (last === undefined ? [] : row));
    while (found.length < this.config.maxArguments && starts.length > 0 && this.written.length < this.fullAt) {
      const first = yield { kind: "argument", options: starts.map((row) => this.firstRow + row), stop, depth: 0, role };
      if (first.option === stop) break;
      // The chosen row leads, and anchors the argument if its words go on as they are written.
      const chosen = first.option - this.firstRow;
      const sameToken = starts.filter((row) => row !== chosen && this.idAt(row) === this.idAt(chosen));
      const { rows, length, score } = yield* this.span(role, [chosen, ...sameToken]);
      const [start, last] = [rows[0], rows[0] + length - 1].map((row) => this.part.wordAt[row] as number);
      found.push({ role, start, end: last + 1, score: first.probability * score });
      starts = starts.filter((row) => !rows.includes(row));
    }
    return found;
  }

  /** Goes on from a first token that stands at each of `starts`. Returns the rows at which all of the argument does. */
  private *span(role: string, starts: readonly number[]): Writing<{ rows: number[]; length: number; score: number }> {
    let live = starts;
    let score = 1;
    for (let depth = 1; ; depth++) {
      this.written.push(this.idAt(live[0] + depth - 1));
      const whole = live.filter((row) => this.endsWord(row + depth - 1));
      const longer = live.filter((row) => row + depth <= (this.reach[row] as number));
      const stop = whole.length > 0 ? this.optionOf(this.templates.endOfArgument) : undefined;
      const options = longer.map((row) => this.firstRow + row + depth);
      const { option, probability } = yield { kind: "span", options, stop, depth, role };
      score *= probability;
      if (option === stop) {
        this.written.push(this.templates.endOfArgument);
        return { rows: whole, length: depth, score };
      }
      live = longer.filter((row) => this.idAt(row + depth) === this.optionIds[option]);
    }
  }

  private idAt(row: number): number {
    return this.part.tokens[row].id;
  }

  private endsWord(row: number): boolean {
    return this.part.wordAt[row] !== this.part.wordAt[row + 1];
  }

  /** An argument is whole words of one sentence, without the marks that would end it. */
  private reachFrom(first: number): number | undefined {
    const { wordAt, passage } = this.part;
    const { endOfArgument, endOfRole } = this.templates;
    const firstWord = wordAt[first];
    if (firstWord === undefined || !this.endsWord(first - 1)) return undefined;
    let reach: number | undefined;
    for (const row of indicesOf({ start: first, end: first + this.config.maxArgumentTokens })) {
      const word = wordAt[row];
      if (word === undefined || passage.sentenceOf[word] !== passage.sentenceOf[firstWord]) break;
      if (this.idAt(row) === endOfArgument || this.idAt(row) === endOfRole) break;
      if (this.endsWord(row)) reach = row;
    }
    return reach;
  }
}

export const allOptions = ({ options, stop }: Choice): number[] => (stop === undefined ? options : [...options, stop]);
