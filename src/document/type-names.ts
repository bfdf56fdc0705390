/** A dotted type name without the last parts that say nothing: "Life.Die" for "Life.Die.Unspecified". */
export function shortType(name: string): string {
  return name.replace(/(\.(unspecified|n\/a))+$/i, "");
}

/** The first two levels of a type's name: "Conflict.Attack" for any kind of attack. */
export function typeFamily(name: string): string {
  return name.split(/[.:]/, 2).join(".");
}
