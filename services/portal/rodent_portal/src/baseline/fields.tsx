import { withDefaults } from "@/document/schema";
import { useDraft, useEditor } from "@/editor/context";
import { NumberField } from "@/editor/fields/fields";
import { Note, Pairs } from "@/editor/setup/sections/parts";
import { ByParameter } from "./ByParameter";
import { spreadsInWords } from "./parameters";

const EFFECT = ["treatment", "effect"];
const FIRST_SPREAD = 0.2;

/** The effect comes with its first factor, and goes with its last. */
export function EffectFields() {
  const { reference } = useEditor();
  const effect = useDraft(({ document }) => document.treatment.effect);
  return (
    <>
      <Note>
        {effect
          ? "Each factor multiplies a parameter of the baseline rat at the full effect. It is your assumption, and every result says so."
          : "The medicine changes no behaviour until you say what you assume it does."}
      </Note>
      <ByParameter
        path={[...EFFECT, "factors"]}
        noun="factor"
        adding="Add a factor"
        unit="times"
        first={1}
        write={({ treatment }, factors) => {
          if (Object.keys(factors).length === 0) delete treatment.effect;
          else treatment.effect = withDefaults(reference, "Effect", { ...effect, factors });
        }}
      />
      {effect && (
        <>
          <Pairs>
            <NumberField path={[...EFFECT, "onset_s"]} label="Onset" unit="s" />
            <NumberField
              path={[...EFFECT, "half_life_s"]}
              label="Half-life"
              unit="s"
              placeholder="It lasts"
            />
            <NumberField path={[...EFFECT, "head_start_s"]} label="Head start" unit="s" />
          </Pairs>
          <Note>
            It rises evenly over the onset, and then fades. A head start is for a dose given that
            long before the trial.
          </Note>
        </>
      )}
    </>
  );
}

/** With `mayBeEmpty`, removing the last leaves animals that do not vary, and not the default. */
export function VariationFields({ mayBeEmpty }: { mayBeEmpty?: boolean }) {
  const { default_variation } = useEditor().reference;
  const variation = useDraft(({ document }) => document.controller.variation);
  return (
    <>
      <Note>
        Each is the SD of a parameter’s logarithm: 0.2 puts two thirds of a study’s animals within
        about 20% of their group’s value.{" "}
        {variation
          ? "A parameter that is not listed does not vary."
          : `With none, a study assumes ${spreadsInWords(default_variation)}. Those are round figures, measured in no animals.`}
      </Note>
      <ByParameter
        path={["controller", "variation"]}
        noun="variation"
        adding="Vary a parameter"
        first={FIRST_SPREAD}
        write={({ controller }, spreads) => {
          if (Object.keys(spreads).length === 0 && !mayBeEmpty) delete controller.variation;
          else controller.variation = spreads;
        }}
      />
    </>
  );
}
