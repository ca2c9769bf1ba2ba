import { Select } from "@mantine/core";
import { Explained } from "@/ui/guarded";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 25, 100, 1000];

/** Seconds of the run a second. */
export function SpeedChoice({
  speed,
  whyNot,
  onChange,
}: {
  speed: number;
  whyNot?: string;
  onChange: (speed: number) => void;
}) {
  const offered = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  return (
    <Explained whyNot={whyNot}>
      <Select
        aria-label="Speed"
        aria-description={whyNot}
        disabled={whyNot !== undefined}
        size="xs"
        w={84}
        maxDropdownHeight={340}
        data={offered.map((value) => ({ value: String(value), label: `${value}×` }))}
        value={String(speed)}
        onChange={(chosen) => onChange(Number(chosen))}
      />
    </Explained>
  );
}
