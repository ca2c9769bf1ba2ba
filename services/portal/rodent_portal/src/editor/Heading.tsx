import {
  ChartColumn,
  History,
  Microscope,
  PencilRuler,
  Play,
  SlidersHorizontal,
} from "lucide-react";
import { TabbedHeading } from "@/ui/FullPage";
import { useDraft, useEditor } from "./context";
import { SaveControls } from "./saving/SaveControls";
import { UndoControls } from "./UndoControls";

const TABS = [
  { to: "setup", label: "Set-up", icon: <SlidersHorizontal /> },
  { to: "arena", label: "Arena", icon: <PencilRuler /> },
  { to: "live", label: "Live", icon: <Play /> },
  { to: "results", label: "Results", icon: <ChartColumn /> },
  { to: "studies", label: "Studies", icon: <Microscope /> },
  { to: "history", label: "History", icon: <History /> },
];

export function Heading() {
  const { project } = useEditor();
  const name = useDraft((draft) => draft.document.name) || "Unnamed";
  const trail = [
    { label: "Projects", to: "/" },
    { label: project.name, to: `/projects/${project.id}` },
  ];
  return (
    <TabbedHeading title={name} trail={trail} tabsLabel="Parts of the experiment" tabs={TABS}>
      <UndoControls />
      <SaveControls />
    </TabbedHeading>
  );
}
