import {
  Brain,
  CloudSun,
  DoorOpen,
  Layers,
  Lightbulb,
  Palette,
  Pill,
  Rat,
  Ruler,
  Settings2,
} from "lucide-react";
import { useEffect, useState } from "react";
import { pathOf } from "@/document/paths";
import { isBuilt } from "@/document/things";
import { ReadoutSettings } from "@/readouts/ReadoutSettings";
import { useDraft, useEditor } from "../../context";
import { isWithin } from "../../fields/useField";
import { Doors, Materials, Regions } from "./arena";
import { Behaviour } from "./Behaviour";
import { General } from "./General";
import { TheRat, Treatment } from "./rat";
import { Sources } from "./Sources";
import { Weather } from "./Weather";

/** Each has a part of the document, and some a kind of thing on the plan, or a further field. */
export const SECTIONS = [
  { title: "General", Icon: Settings2, Content: General, part: "/simulation" },
  { title: "The rat", Icon: Rat, Content: TheRat, part: "/rat", kind: "rat" },
  { title: "Behaviour", Icon: Brain, Content: Behaviour, part: "/controller" },
  { title: "Sources", Icon: Lightbulb, Content: Sources, part: "/stimuli", kind: "source" },
  { title: "Doors", Icon: DoorOpen, Content: Doors, part: "/arena/doors", kind: "door" },
  { title: "Regions", Icon: Palette, Content: Regions, part: "/arena/regions", kind: "region" },
  { title: "Materials", Icon: Layers, Content: Materials, part: "/materials" },
  { title: "Treatment", Icon: Pill, Content: Treatment, part: "/treatment" },
  {
    title: "Read-outs",
    Icon: Ruler,
    Content: ReadoutSettings,
    part: "/readouts",
    field: "/simulation/bin_s",
  },
  { title: "Weather", Icon: CloudSun, Content: Weather, part: "/environment" },
];

/** The open section follows what is selected and what is sought. The arena's is for the builder. */
export function useOpenSection() {
  const { draft } = useEditor();
  const selection = useDraft((now) => now.selection);
  const sought = useDraft(({ sought }) => (sought && !isBuilt(pathOf(sought)) ? sought : null));
  const [open, setOpen] = useState<string | null>("General");
  const [followed, setFollowed] = useState(selection);
  if (sought) {
    const holder = SECTIONS.findLast(
      ({ part, field }) => sought === field || isWithin(sought, part),
    );
    const wanted = holder?.title ?? "General";
    if (wanted !== open) setOpen(wanted);
  }
  if (selection !== followed) {
    setFollowed(selection);
    const holder = SECTIONS.find(({ kind }) => kind && kind === selection[0]?.kind);
    if (holder && !sought) setOpen(holder.title);
  }
  // This runs after the fields' own effects. If none has answered, ask for what holds the pointer.
  useEffect(() => {
    if (sought && draft.getState().sought === sought)
      draft.setState({ sought: sought.slice(0, sought.lastIndexOf("/")) || undefined });
  }, [sought, draft]);
  return [open, setOpen] as const;
}
