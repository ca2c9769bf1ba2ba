import { type LucideIcon, Rat } from "lucide-react";
import type { Api } from "@/api/types";
import { isFirst, type Sheet } from "@/document/sheets";
import { type Kind, listOf, nameOf, RAT, type Thing } from "@/document/things";
import { passagesOf } from "@/document/triggers";
import { SOURCE_ICONS } from "@/plan/markers";
import { TOOLS } from "../tools";

export interface Row {
  thing: Thing;
  name: string;
  /** Its sort, such as `wall` or `light`. */
  note: string;
  icon: LucideIcon;
}

function regionIcon({ kind, rect, circle }: Api["Region"]): LucideIcon {
  if (kind === "ramp") return TOOLS.ramp.icon;
  return TOOLS[rect ? "rectangle" : circle ? "circle" : "polygon"].icon;
}

/** The objects whose name, id or sort holds the filter's text. */
export function rowsOf(sheet: Sheet, filter: string): Row[] {
  const { arena, stimuli } = sheet;
  const row = (
    kind: Kind,
    item: { id: string; label: string },
    icon: LucideIcon,
    note: string = kind,
  ) => ({
    thing: { kind, id: item.id },
    name: nameOf(item),
    note,
    icon,
  });
  const sought = filter.trim().toLowerCase();
  return [
    ...arena.regions.map((region) => row("region", region, regionIcon(region))),
    ...arena.walls.map((wall) => row("wall", wall, TOOLS.wall.icon)),
    ...arena.doors.map((door) => row("door", door, TOOLS.door.icon)),
    ...arena.bridges.map((bridge) => row("bridge", bridge, TOOLS.bridge.icon)),
    ...listOf(sheet, "entry").map((entry) => row("entry", entry, TOOLS.entry.icon, "entry point")),
    ...listOf(sheet, "trigger").map((trigger) => {
      const sort = passagesOf(trigger).length > 0 ? "passage" : "trigger";
      return row("trigger", trigger, TOOLS[sort].icon, sort);
    }),
    ...stimuli.map((source) => row("source", source, SOURCE_ICONS[source.type], source.type)),
    ...(isFirst(sheet) ? [row("rat", { id: RAT.id, label: "Rat" }, Rat, "start")] : []),
  ].filter(({ thing, name, note }) => `${name} ${thing.id} ${note}`.toLowerCase().includes(sought));
}
