import { ModelList } from "@/models/ModelList";
import { useOpenProject } from "./context";

export function ModelsTab() {
  return <ModelList project={useOpenProject()} />;
}
