import { type Document, MODALITIES, type Span } from "../document/document.js";
import { MODALITY_ATTRIBUTE, NAMES_HEADING } from "./brat-read.js";
import { Offsets } from "./offsets.js";
import { type Standoff, toStandoff, withTimesAsRoles } from "./standoff.js";

const MODALITY_VALUES = `${MODALITY_ATTRIBUTE}\tArg:<EVENT>, Value:${MODALITIES.join("|")}`;
/** brat shows a value beside its event only if it has a glyph. They are matched to the values by their order. */
const MODALITY_GLYPHS = `${MODALITY_ATTRIBUTE}\tglyph:${MODALITIES.map((modality) => `[${modality}]`).join("|")}`;

/** Gives each name a form that `allowed` leaves alone, and no two names the same one, even in another letter case. */
class SafeNames {
  readonly stored = new Map<string, string>();
  private readonly taken = new Set<string>();

  constructor(private readonly clean: (name: string) => string) {}

  fresh(name: string): string {
    const base = this.clean(name) || "_";
    let safe = base;
    for (let copy = 2; this.taken.has(safe.toLowerCase()); copy++) safe = `${base}-${copy}_`;
    this.taken.add(safe.toLowerCase());
    return safe;
  }

  readonly of = (name: string): string => {
    if (!this.stored.has(name)) this.stored.set(name, this.fresh(name));
    return this.stored.get(name) as string;
  };
}

/** A span cannot cross a line end in brat, so such a one is written as fragments. */
function piecesOf(text: string, span: Span): { start: number; end: number }[] {
  return (span.fragments ?? [span]).flatMap(({ start, end }) =>
    Array.from(text.slice(start, end).matchAll(/[^\r\n]+/g), ({ 0: line, index }) => ({
      start: start + index,
      end: start + index + line.length,
    })),
  );
}

function annotationLines(
  text: string,
  { regions, events, same }: Standoff,
  nameOf: (name: string) => string,
): string[] {
  const offsets = Offsets.codePoints(text);
  const lines: string[] = [];
  const addRegion = (id: string, type: string, span: Span): void => {
    const pieces = piecesOf(text, span);
    const places = pieces.map(({ start, end }) => `${offsets.toTheirs(start)} ${offsets.toTheirs(end)}`).join(";");
    lines.push(`${id}\t${nameOf(type)} ${places}\t${pieces.map(({ start, end }) => text.slice(start, end)).join(" ")}`);
  };
  for (const { id, type, span } of regions) addRegion(id, type, span);

  const sharingTriggers = Map.groupBy(events, ({ type, span }) => JSON.stringify([type, span]));
  for (const [index, sharing] of [...sharingTriggers.values()].entries()) {
    const trigger = `T${regions.length + index + 1}`;
    addRegion(trigger, sharing[0].type, sharing[0].span);
    for (const { id, type, arguments: given } of sharing) {
      const links = [...Map.groupBy(given, ({ role }) => role)].flatMap(([role, ofRole]) =>
        ofRole.map(({ target }, repeat) => ` ${nameOf(role)}${repeat > 0 ? repeat + 1 : ""}:${target}`),
      );
      lines.push(`${id}\t${nameOf(type)}:${trigger}${links.join("")}`);
    }
  }

  const attributes = [
    ...regions.flatMap(({ id, isName }) => (isName ? `Name ${id}` : [])),
    ...events.flatMap(({ id, core, modality, attributes = {} }) => [
      ...(core ? [`Core ${id}`] : []),
      ...(modality ? [`${MODALITY_ATTRIBUTE} ${id} ${modality}`] : []),
      ...Object.entries(attributes).map(
        ([name, value]) => `${nameOf(name)} ${id}${value === true ? "" : ` ${nameOf(value)}`}`,
      ),
    ]),
  ];
  return [
    ...lines,
    ...attributes.map((line, index) => `A${index + 1}\t${line}`),
    ...same.map((ids) => `*\tEquiv ${ids.join(" ")}`),
  ];
}

function configuration(standoffs: readonly Standoff[], nameOf: (name: string) => string): string[] {
  const distinct = (names: string[]): string[] => [...new Set(names)].sort().map(nameOf);
  const events = standoffs.flatMap((standoff) => standoff.events);
  const eventLines = [...Map.groupBy(events, ({ type }) => type)].map(([type, ofType]) => {
    const roles = distinct(ofType.flatMap((event) => event.arguments.map(({ role }) => role)));
    return `${nameOf(type)}\t${roles.map((role) => `${role}*:<ANY>`).join(", ")}`.trimEnd();
  });
  const attributes = Map.groupBy(
    events.flatMap((event) => Object.entries(event.attributes ?? {})),
    ([name]) => name,
  );
  const attributeLines = [...attributes].map(([name, uses]) => {
    const values = distinct(uses.flatMap(([, value]) => (value === true ? [] : value)));
    return `${nameOf(name)}\tArg:<EVENT>${values.length > 0 ? `, Value:${values.join("|")}` : ""}`;
  });
  return [
    ...["[entities]", ...distinct(standoffs.flatMap(({ regions }) => regions.map(({ type }) => type)))],
    ...["", "[relations]", "Equiv\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"],
    "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
    ...["", "[events]", ...eventLines.sort()],
    ...["", "[attributes]", "Core\tArg:<EVENT>", "Name\tArg:<ENTITY>", ...attributeLines],
  ];
}

/** A brat collection: its files by name, and each document's name among them. */
export function toBrat(documents: readonly Document[]): { files: Map<string, string>; stems: string[] } {
  const file = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
  const names = new SafeNames((name) => name.replace(/[^\w-]/g, "_"));
  // An id becomes a file name, so it must not reach into another folder.
  const fileNames = new SafeNames((id) => id.replace(/[^\p{L}\p{N}_.-]|^\./gu, "_").slice(0, 60));
  const stems = documents.map(({ id }) => fileNames.fresh(id));
  const standoffs = documents.map(toStandoff).map(withTimesAsRoles);
  const hasModality = standoffs.some(({ events }) => events.some(({ modality }) => modality));
  // An attribute of the data's own with this name then gets another.
  if (hasModality) names.fresh(MODALITY_ATTRIBUTE);

  const files = new Map<string, string>();
  for (const [index, { text }] of documents.entries()) {
    files.set(`${stems[index]}.txt`, text);
    files.set(`${stems[index]}.ann`, file(annotationLines(text, standoffs[index], names.of)));
  }
  files.set(
    "annotation.conf",
    file([...configuration(standoffs, names.of), ...(hasModality ? [MODALITY_VALUES] : [])]),
  );
  const labels = [...names.stored].flatMap(([real, stored]) => (real === stored ? [] : `${stored} | ${real}`));
  const drawing = hasModality ? [MODALITY_GLYPHS] : [];
  files.set("visual.conf", file(["[labels]", NAMES_HEADING, ...labels, "", "[drawing]", ...drawing]));
  return { files, stems };
}
