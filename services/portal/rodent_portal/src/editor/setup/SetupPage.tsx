import { Arena } from "@/plan/layers";
import { Viewport } from "@/plan/Viewport";
import { PlanMarks } from "../checks/PlanMarks";
import { useDraft } from "../context";
import { ChoiceField, NumberField, PointField, SwitchField, TextField } from "../fields/fields";
import { Workbench } from "../Workbench";

export function SetupPage() {
  const document = useDraft((draft) => draft.document);
  return (
    <Workbench
      tools={null}
      plan={
        <Viewport label="Plan" floor={document.arena}>
          <Arena document={document} />
          <PlanMarks />
        </Viewport>
      }
      panelLabel="Settings"
      panel={
        <>
          <TextField path={["name"]} label="Name" />
          <NumberField path={["arena", "width"]} label="Width" unit="cm" />
          <PointField path={["rat", "start"]} label="Start" />
          <ChoiceField path={["arena", "wall_material"]} label="Material" />
          <SwitchField path={["stimuli", 0, "enabled"]} label="Enabled" />
        </>
      }
    />
  );
}
