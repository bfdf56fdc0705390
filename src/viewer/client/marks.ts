import { type Argument, type Document, type Event, type Span, statementsOf } from "../../document/document.js";
import { caveatOf } from "./caveats.js";
import { element } from "./dom.js";

/** What can be chosen: "event v1", "entity e2", or an argument that is no entity, by its offsets. */
export type Subject = string;
export const eventSubject = ({ id }: Event): Subject => `event ${id}`;
export const argumentSubject = ({ entity, start, end }: Argument): Subject =>
  entity === undefined ? `span ${start}-${end}` : `entity ${entity}`;

interface Mark extends Span {
  kind: "trigger" | "argument" | "entity";
  /** A click chooses the first of these, and any of them lights the mark up. */
  subjects: Subject[];
  label: string;
  caveat?: string;
}

function marksOf({ entities }: Document, events: readonly Event[]): Mark[] {
  const mentions = events.flatMap((event) =>
    event.mentions.map((mention) => ({
      mention,
      subject: eventSubject(event),
      modality: mention.modality ?? event.modality,
    })),
  );
  return [
    ...mentions.map(
      ({ mention, subject, modality }): Mark => ({
        ...mention.trigger,
        kind: "trigger",
        subjects: [subject],
        label: mention.type,
        caveat: caveatOf(modality),
      }),
    ),
    ...events.flatMap((event) =>
      statementsOf({ events: [event] })
        .flatMap((statement) => statement.arguments)
        .map(
          (argument): Mark => ({
            ...argument,
            kind: "argument",
            subjects: [argumentSubject(argument), eventSubject(event)],
            label: argument.role,
          }),
        ),
    ),
    ...entities.flatMap(({ id, type, name, mentions: spans }) =>
      spans.map(
        (span): Mark => ({
          ...span,
          kind: "entity",
          subjects: [`entity ${id}`],
          label: `${type ?? "Entity"}: ${name.text}`,
        }),
      ),
    ),
  ];
}

/** The text, cut wherever a mark begins or ends. `register` is told which subjects light each piece up. */
export function markedText(
  source: Document,
  events: readonly Event[],
  register: (piece: HTMLElement, subjects: Subject[]) => void,
): HTMLElement {
  const marks = marksOf(source, events);
  const ranks = new Map(marks.map((mark, rank) => [mark, rank]));
  const opening = Map.groupBy(marks, ({ start }) => start);
  const cuts = [...new Set([0, source.text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  let open: Mark[] = [];
  const pieces = cuts.slice(0, -1).map((start, index) => {
    const text = source.text.slice(start, cuts[index + 1]);
    open = [...open.filter(({ end }) => end > start), ...(opening.get(start) ?? [])];
    if (open.length === 0) return text;
    const [top] = open.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    const title = [...new Set(open.map(({ label }) => label))].join(", ");
    // Plain entity mentions are many, so the keyboard stops only at triggers and arguments.
    const piece = element(
      "span",
      { className: top.kind, title, ...(top.kind !== "entity" && { tabIndex: 0, role: "button" }) },
      [text],
    );
    const caveats = new Set(open.flatMap(({ end, caveat }) => (caveat && end === cuts[index + 1] ? caveat : [])));
    // The style sheet draws these after the trigger, so that they are no part of the text when it is copied.
    if (caveats.size > 0) piece.dataset.caveat = [...caveats].join(", ");
    register(
      piece,
      open.flatMap(({ subjects }) => subjects),
    );
    return piece;
  });
  return element("article", { className: "text", ariaLabel: "Text", dir: "auto" }, pieces);
}
