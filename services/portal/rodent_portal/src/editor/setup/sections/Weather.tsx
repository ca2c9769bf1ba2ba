import { withDefaults } from "@/document/schema";
import { GuardedButton } from "@/ui/guarded";
import { useDraft, useEditor } from "../../context";
import { NumberField, TextField } from "../../fields/fields";
import { useRefusal } from "../../fields/useField";
import { WeatherSearch } from "../weather/WeatherSearch";
import { Note, Pairs, Subheading } from "./parts";

export function Weather() {
  const { draft, reference } = useEditor();
  const isRecorded = useDraft((now) => now.document.environment !== null);
  const action = isRecorded ? "Remove the record" : "Add a record";
  const toggle = () =>
    draft.getState().edit(action, (document) => {
      document.environment = isRecorded ? null : withDefaults(reference, "Environment", {});
    });
  return (
    <>
      <WeatherSearch />
      <Subheading>The environment's record</Subheading>
      <Note>It is kept with the experiment, and never simulated.</Note>
      {isRecorded && (
        <>
          <TextField path={["environment", "place"]} label="Recorded place" />
          <TextField path={["environment", "time"]} label="Recorded time" />
          <TextField path={["environment", "source"]} label="Source of the record" />
          <Pairs>
            <NumberField path={["environment", "temperature_c"]} label="Temperature" unit="°C" />
            <NumberField path={["environment", "humidity_percent"]} label="Humidity" unit="%" />
          </Pairs>
        </>
      )}
      <GuardedButton
        size="xs"
        variant="default"
        mr="auto"
        whyNot={useRefusal(["environment"])}
        onClick={toggle}
      >
        {action}
      </GuardedButton>
    </>
  );
}
