import type { Argument, Event } from "../../document/document.js";
import { shortType } from "../../document/type-names.js";
import { caveatOf } from "./caveats.js";
import { element } from "./dom.js";
import { argumentSubject, eventSubject, type Subject } from "./marks.js";

type Register = (control: HTMLElement, subjects: Subject[]) => void;

/** The argument is bold within its phrase, since two arguments may share one. */
function wording({ start, end, text, phrase }: Argument): (Node | string)[] {
  if (!phrase || phrase.text === text) return [text];
  const [before, after] = [phrase.text.slice(0, start - phrase.start), phrase.text.slice(end - phrase.start)];
  return [before, element("b", {}, [text]), after];
}

function card(event: Event, register: Register): HTMLElement {
  const button = (className: string, subject: Subject, children: (Node | string)[]): HTMLElement => {
    const made = element("button", { type: "button", className }, children);
    register(made, [subject]);
    return made;
  };
  const triggers = [...new Set(event.mentions.map(({ trigger }) => trigger.text.toLowerCase()))];
  const caveat = caveatOf(event.modality);
  const heading = button("title", eventSubject(event), [
    ...(caveat ? [element("span", { className: "caveat" }, [caveat])] : []),
    element("strong", {}, [shortType(event.type).replaceAll(".", " › ")]),
    element("span", { className: "quiet" }, [triggers.join(", ")]),
  ]);
  const roles = [...Map.groupBy(event.arguments, ({ role }) => role)].flatMap(([role, given]) => [
    element("dt", {}, [role]),
    element(
      "dd",
      {},
      given.map((argument) => button("chip", argumentSubject(argument), wording(argument))),
    ),
  ]);
  const when = event.time ? [element("dt", {}, ["When"]), element("dd", { className: "time" }, [event.time.text])] : [];
  const details = element("dl", {}, [...roles, ...when]);
  return element("li", { className: event.core ? "card core" : "card" }, [heading, details]);
}

/** One card for each event, the core ones first. */
export function eventCards(events: readonly Event[], register: Register): HTMLElement {
  const core = events.filter((event) => event.core);
  const sections = [
    { title: "Core events", members: core },
    { title: core.length > 0 ? "Other events" : "Events", members: events.filter((event) => !event.core) },
  ]
    .filter(({ members }) => members.length > 0)
    .flatMap(({ title, members }) => [
      element("h2", {}, [title]),
      element(
        "ul",
        {},
        members.map((event) => card(event, register)),
      ),
    ]);
  const nothing = element("p", { className: "quiet" }, ["No events."]);
  return element("section", { className: "events", ariaLabel: "Events" }, sections.length > 0 ? sections : [nothing]);
}
