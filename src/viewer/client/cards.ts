import { groupBy } from "../../collections.js";
import type { Event } from "../../document/document.js";
import { shortType } from "../../document/type-names.js";
import { element } from "./dom.js";
import { argumentSubject, eventSubject, type Subject } from "./marks.js";

type Register = (control: HTMLElement, subjects: Subject[]) => void;

function card(event: Event, register: Register): HTMLElement {
  const button = (className: string, subject: Subject, children: (Node | string)[]): HTMLElement => {
    const made = element("button", { type: "button", className }, children);
    register(made, [subject]);
    return made;
  };
  const triggers = [...new Set(event.mentions.map(({ trigger }) => trigger.text.toLowerCase()))];
  const heading = button("title", eventSubject(event), [
    element("strong", {}, [shortType(event.type).replaceAll(".", " › ")]),
    element("span", { className: "quiet" }, [triggers.join(", ")]),
  ]);
  const roles = [...groupBy(event.arguments, ({ role }) => role)].flatMap(([role, given]) => [
    element("dt", {}, [role]),
    element(
      "dd",
      {},
      given.map((argument) => button("chip", argumentSubject(argument), [argument.text])),
    ),
  ]);
  return element("li", { className: event.core ? "card core" : "card" }, [heading, element("dl", {}, roles)]);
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
