import { Anchor } from "@mantine/core";
import type { Api } from "@/api/types";

export function Attribution({ credit }: { credit: Api["Credit"] }) {
  return (
    <Anchor size="xs" underline="always" href={credit.url} target="_blank" rel="noreferrer">
      {credit.text}
    </Anchor>
  );
}
