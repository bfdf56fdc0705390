import { type Document, MODALITIES, mentionsOf, withLayers } from "../document/document.js";
import { escapeMarkup } from "../markup.js";
import { COREFERENCE, MODALITY_CONTROL } from "./label-studio-read.js";
import { Offsets } from "./offsets.js";
import { type Region, type Standoff, toStandoff, withTimesAsRoles } from "./standoff.js";

function resultsOf(text: string, { regions, events, same }: Standoff): object[] {
  const offsets = Offsets.codePoints(text);
  const marked = (
    control: string,
    { id, type, span }: Region,
    chosen: Record<string, string | false | undefined>,
  ): object[] => {
    const value = { start: offsets.toTheirs(span.start), end: offsets.toTheirs(span.end), text: span.text };
    return [
      { id, type: "labels", from_name: control, to_name: "text", value: { ...value, labels: [type] } },
      ...Object.entries(chosen).flatMap(([from_name, choice]) =>
        choice ? { id, type: "choices", from_name, to_name: "text", value: { ...value, choices: [choice] } } : [],
      ),
    ];
  };
  const relation = (from_id: string, to_id: string, label: string): object => ({
    type: "relation",
    ...{ from_id, to_id, direction: "right", labels: [label] },
  });
  return [
    ...regions.flatMap((region) => marked("entity", region, { flags: region.isName && "Name" })),
    ...events.flatMap((event) =>
      marked("trigger", event, { flags: event.core && "Core", [MODALITY_CONTROL]: event.modality }),
    ),
    ...events.flatMap(({ id, arguments: given }) => given.map(({ role, target }) => relation(id, target, role))),
    ...same.flatMap((ids) => ids.slice(1).map((id, index) => relation(id, ids[index], COREFERENCE))),
  ];
}

function labellingConfig(standoffs: readonly Standoff[]): string {
  const tags = (tag: string, values: readonly string[]): string =>
    [...new Set(values)]
      .sort()
      .map((value) => `    <${tag} value="${escapeMarkup(value)}"/>\n`)
      .join("");
  const events = standoffs.flatMap((standoff) => standoff.events);
  const roles = events.flatMap((event) => event.arguments.map(({ role }) => role));
  const entityTypes = standoffs.flatMap(({ regions }) => regions.map(({ type }) => type));
  return `<View>
  <Relations>\n${tags("Relation", [...roles, COREFERENCE])}  </Relations>
  <Labels name="trigger" toName="text">\n${tags(
    "Label",
    events.map(({ type }) => type),
  )}  </Labels>
  <Labels name="entity" toName="text">\n${tags("Label", entityTypes)}  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="flags" toName="text" perRegion="true">\n${tags("Choice", ["Core", "Name"])}  </Choices>
  <Choices name="${MODALITY_CONTROL}" toName="text" perRegion="true">\n${tags("Choice", MODALITIES)}  </Choices>
</View>
`;
}

/** Tasks to import, and the labelling config that fits them. A model's output becomes predictions to review. */
export function toLabelStudio(documents: readonly Document[]): { tasks: string; config: string } {
  const standoffs = documents.map(toStandoff).map(withTimesAsRoles);
  const scored = documents
    .flatMap(mentionsOf)
    .some((mention) => [mention, ...mention.arguments].some(({ score }) => score !== undefined));
  const tasks = withLayers(documents).map(({ id, text, meta, annotated }, index) => {
    const result = resultsOf(text, standoffs[index]);
    const isUnlabelled = result.length === 0 && annotated.length === 0;
    return { data: { ...meta, id, text }, [scored ? "predictions" : "annotations"]: isUnlabelled ? [] : [{ result }] };
  });
  return {
    tasks: `[\n${tasks.map((task) => JSON.stringify(task)).join(",\n")}\n]\n`,
    config: labellingConfig(standoffs),
  };
}
