/** A dotted type name without the last parts that say nothing: "Life.Die" for "Life.Die.Unspecified". */
export function shortType(name: string): string {
  return name.replace(/(\.(unspecified|n\/a))+$/i, "");
}
