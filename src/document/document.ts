/** A stretch of a document's text, in UTF-16 units with the end exclusive: `text.slice(start, end) === span.text`. */
export interface Span {
  start: number;
  end: number;
  text: string;
  /** The pieces of a span with gaps, as brat has them. Models learn and give the whole stretch. */
  fragments?: { start: number; end: number }[];
}

export interface EntityMention extends Span {
  /** Present where it is not the entity's type: a country may be mentioned as "the government". */
  type?: string;
}

export interface Entity {
  id: string;
  /** Absent in training data that marks an entity without saying what kind it is. */
  type?: string;
  /** Its most informative mention. */
  name: Span;
  mentions: EntityMention[];
}

export interface Argument extends Span {
  role: string;
  /** The id of the entity that this span mentions, if any. */
  entity?: string;
  /** The id of the event whose trigger this span is, where the argument is an event. */
  event?: string;
  /** The argument as a person would quote it: "at least 14 people", where the span is "people". */
  phrase?: Span;
  score?: number;
}

/** Whether the text says that an event happened, may happen, did not happen, or is a kind of thing that happens. */
export const MODALITIES = ["actual", "possible", "negated", "generic"] as const;
export type Modality = (typeof MODALITIES)[number];

/** Whether and when an event happened. */
export interface Circumstances {
  modality?: Modality;
  /** The words that say when. */
  time?: Span;
}

/** One place where the text speaks of an event. */
export interface EventMention extends Circumstances {
  type: string;
  trigger: Span;
  /** An annotation tool's own flags and values, such as brat's Negation. They are kept, not learned. */
  attributes?: Record<string, string | true>;
  score?: number;
  arguments: Argument[];
}

export interface Event extends Circumstances {
  id: string;
  type: string;
  core?: boolean;
  salience?: number;
  /** Merged over the mentions: one for each role and entity. */
  arguments: Argument[];
  mentions: EventMention[];
}

export const LAYERS = [
  "entities",
  "events",
  "arguments",
  "entity-coreference",
  "event-coreference",
  "core",
  "phrases",
  "time",
  "modality",
] as const;
export type Layer = (typeof LAYERS)[number];

/** The one shape of our output, our training data, and input with given annotations. */
export interface Document {
  id: string;
  text: string;
  /** The layers that are labelled in full. Any other layer is unknown, not empty. */
  annotated?: Layer[];
  meta?: Record<string, unknown>;
  entities: Entity[];
  events: Event[];
}

export function spanOf(text: string, start: number, end: number): Span {
  return { start, end, text: text.slice(start, end) };
}

/** The span alone, without what a mention or an argument adds to it. */
export function bareSpan({ start, end, text, fragments }: Span): Span {
  return { start, end, text, ...(fragments && { fragments }) };
}

export function spanKey({ start, end }: Pick<Span, "start" | "end">): string {
  return `${start}-${end}`;
}

export function mentionsOf({ events }: Pick<Document, "events">): EventMention[] {
  return events.flatMap(({ mentions }) => mentions);
}

export const coreOf = (events: readonly Event[]): Event[] => events.filter(({ core }) => core);

/** Wherever the document gives a type with arguments: at each mention, or at the event itself if it has no trigger. */
export function statementsOf({ events }: Pick<Document, "events">): Pick<Event, "type" | "arguments">[] {
  return events.flatMap((event): Pick<Event, "type" | "arguments">[] =>
    event.mentions.length > 0 ? event.mentions : [event],
  );
}

const SHOWS: Record<Layer, (document: Document) => boolean> = {
  entities: ({ entities }) => entities.some(({ type }) => type !== undefined),
  events: (document) => mentionsOf(document).length > 0,
  arguments: (document) => statementsOf(document).some((statement) => statement.arguments.length > 0),
  "entity-coreference": ({ entities }) => entities.some(({ mentions }) => mentions.length > 1),
  "event-coreference": ({ events }) => events.some(({ mentions }) => mentions.length > 1),
  core: ({ events }) => events.some(({ core }) => core === true),
  phrases: (document) => mentionsOf(document).some((mention) => mention.arguments.some(({ phrase }) => phrase)),
  time: (document) => mentionsOf(document).some(({ time }) => time),
  modality: (document) => [...document.events, ...mentionsOf(document)].some(({ modality }) => modality),
};

/** Gives each document that does not name its layers those that the data set shows anywhere. */
export function withLayers(documents: readonly Document[]): (Document & { annotated: Layer[] })[] {
  const shown = LAYERS.filter((layer) => documents.some(SHOWS[layer]));
  return documents.map((document) => ({ ...document, annotated: document.annotated ?? shown }));
}
