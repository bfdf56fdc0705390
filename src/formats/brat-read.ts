import type { Document } from "../document/document.js";
import { at, InputError, quote } from "../errors.js";
import { Offsets } from "./offsets.js";
import { LINE_END, noteLeftOut, type Source } from "./source.js";
import {
  asModality,
  BARE_ARGUMENT,
  fromStandoff,
  locate,
  type Region,
  type Standoff,
  type StandoffEvent,
} from "./standoff.js";

/** brat's own names cannot hold dots or spaces. In a visual.conf that has this line, the labels are the real names. */
export const NAMES_HEADING = "# docevents reads these labels as the types' and roles' real names";
export const MODALITY_ATTRIBUTE = "Modality";
const COREFERENCE = /^(equiv|coref|coreference|alias)$/i;
const LINE_KINDS: Record<string, string> = { N: "normalisation", "#": "note" };

export interface BratFiles {
  text: string;
  /** The content of the .ann file, or of the .a1 and .a2 files, by path. */
  annotations: ReadonlyMap<string, string>;
  visualConf?: string;
}

function realNames(visualConf = ""): (name: string) => string {
  const labels = visualConf.includes(NAMES_HEADING) ? [...visualConf.matchAll(/^(\S+) \| (.*?)\r?$/gm)] : [];
  const names = new Map(labels.map(([, stored, real]) => [stored, real]));
  return (name) => names.get(name) ?? name;
}

/** brat numbers a role that repeats: Theme, Theme2. */
function unnumbered(role: string, roles: readonly string[]): string {
  return roles.find((other) => role.startsWith(other) && /^\d+$/.test(role.slice(other.length))) ?? role;
}

export function fromBrat({ text, annotations, visualConf }: BratFiles, source: Source): Document {
  const nameOf = realNames(visualConf);
  const counts = Offsets.candidates(text);
  const regions = new Map<string, Region>();
  const events = new Map<string, StandoffEvent>();
  const triggers = new Set<string>();
  const same: Standoff["same"] = [];
  const leftOut: string[] = [];
  const targetOf = (link: string): string => link.slice(link.lastIndexOf(":") + 1);
  const labelOf = (link: string): string => link.slice(0, link.lastIndexOf(":"));

  const readers: Record<string, (id: string, fields: string[], stated?: string) => void> = {
    T(id, [type, ...offsets], stated) {
      if (!/^\d+ \d+(;\d+ \d+)*$/.test(offsets.join(" "))) {
        throw new InputError(`${id} has the offsets ${quote(offsets.join(" "))}. Write them as START END.`);
      }
      const pieces = offsets
        .join(" ")
        .split(";")
        .map((piece) => piece.split(" ").map(Number));
      regions.set(id, { id, type: nameOf(type), span: locate(text, counts, pieces, stated) });
    },
    E(id, [head, ...links]) {
      const trigger = regions.get(targetOf(head));
      if (!trigger) throw new InputError(`${id} has the trigger ${quote(head)}, which is not defined. Add its T line.`);
      triggers.add(trigger.id);
      const roles = links.map(labelOf);
      if (roles.includes("") || !head.includes(":")) throw new InputError(`${id} lacks a name. Write Type:T1 Role:T2.`);
      const given = links.map((link, index) => ({
        role: nameOf(unnumbered(roles[index], roles)),
        target: targetOf(link),
      }));
      events.set(id, { id, type: nameOf(labelOf(head)), span: trigger.span, arguments: given });
    },
    A(_, [name, target, value]) {
      const [event, region] = [events.get(target), regions.get(target)];
      // A corpus may have a Modality with other values, as ACE has. That stays an attribute.
      const modality = name === MODALITY_ATTRIBUTE && asModality(value);
      if (event && name === "Core") event.core = true;
      else if (event && modality) event.modality = modality;
      else if (event)
        event.attributes = { ...event.attributes, [nameOf(name)]: value === undefined ? true : nameOf(value) };
      else if (region && name === "Name") region.isName = true;
      else leftOut.push(`${name} attribute`);
    },
    R(_, [type, ...links]) {
      if (COREFERENCE.test(type)) same.push(links.map(targetOf));
      else leftOut.push(`${type} relation`);
    },
  };

  const lines = [...annotations].flatMap(([path, content]) =>
    content.split(LINE_END).flatMap((line, index) => (line.trim() ? { line, place: `${path}:${index + 1}` } : [])),
  );
  // A line may refer to a later one, so each kind is read after the kinds that it refers to.
  const kindOf = (line: string): string => ({ M: "A", "*": "R" })[line[0]] ?? line[0];
  const order = ({ line }: { line: string }): number => "TEAR".indexOf(kindOf(line));
  for (const { line, place } of lines.sort((a, b) => order(a) - order(b))) {
    const [id, body = "", ...stated] = line.split("\t");
    const read = readers[kindOf(line)];
    at(place, () => {
      if (LINE_KINDS[line[0]]) return leftOut.push(LINE_KINDS[line[0]]);
      if (!read || !body.trim()) throw new InputError(`${quote(line)} is no brat line. Begin it with an id and a tab.`);
      if (regions.has(id) || events.has(id)) throw new InputError(`${id} is defined twice. Give each its own id.`);
      return read(id, body.trim().split(/ +/), stated.join("\t"));
    });
  }
  noteLeftOut(source, source.name, leftOut);

  // An argument may name a trigger's region in place of its event.
  const named = new Set([...events.values()].flatMap((event) => event.arguments.map(({ target }) => target)));
  const kept = [...regions.values()].flatMap((region) =>
    triggers.has(region.id) ? (named.has(region.id) ? { ...region, type: BARE_ARGUMENT } : []) : region,
  );
  const standoff = { regions: kept, events: [...events.values()], same };
  return { id: source.id, text, ...at([...annotations.keys()].at(-1) ?? source.name, () => fromStandoff(standoff)) };
}
