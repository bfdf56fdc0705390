import type { Document, Event } from "../../document/document.js";
import { eventCards } from "./cards.js";
import { element } from "./dom.js";
import { markedText, type Subject } from "./marks.js";

/** One document's cards beside its text. Choosing an event or an entity in either lights it up in both. */
export function documentView(source: Document, events: readonly Event[]): HTMLElement {
  const subjectsOf = new Map<HTMLElement, Subject[]>();
  const register = (control: HTMLElement, subjects: Subject[]): void => void subjectsOf.set(control, subjects);
  const cards = eventCards(events, register);
  const text = markedText(source, events, register);
  const status = element("p", { className: "unseen", role: "status" });
  let chosen: Subject | undefined;

  function choose(subject: Subject | undefined, showIn?: HTMLElement): void {
    chosen = subject;
    for (const [control, subjects] of subjectsOf) {
      const lit = subject !== undefined && subjects.includes(subject);
      control.classList.toggle("lit", lit);
      if (control.tabIndex === 0) control.ariaPressed = String(lit);
    }
    text.classList.toggle("choosing", subject !== undefined);
    status.textContent = subject ? `${text.querySelectorAll(".lit").length} places are lit in the text` : "";
    showIn?.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
  }

  function toggle(target: EventTarget | null): void {
    const control = (target as HTMLElement).closest<HTMLElement>("button, .text span");
    const [subject] = (control && subjectsOf.get(control)) ?? [];
    // Cards that scroll on their own can follow the text; on a phone that would pull the page from under the reader.
    const follower = cards.contains(control) ? text : cards.scrollHeight > cards.clientHeight ? cards : undefined;
    if (subject) choose(subject === chosen ? undefined : subject, follower);
  }

  choose(undefined);
  return element(
    "div",
    {
      className: "document",
      onclick: ({ target }) => toggle(target),
      onkeydown(key) {
        if (key.key === "Escape") choose(undefined);
        if ((key.key === "Enter" || key.key === " ") && text.contains(key.target as Node)) {
          key.preventDefault();
          toggle(key.target);
        }
      },
    },
    [cards, text, status],
  );
}
