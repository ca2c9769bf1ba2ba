import { Page } from "@/ui/Page";
import { useSession } from "../session";
import { Deletion } from "./Deletion";
import { Password } from "./Password";
import { Profile } from "./Profile";
import { SecondFactor } from "./SecondFactor";
import { Tokens } from "./Tokens";

export function SettingsPage() {
  const user = useSession().data;
  if (!user) return null;
  return (
    <Page title="Settings" trail={[{ label: "Projects", to: "/" }]}>
      <Profile user={user} />
      <Password user={user} />
      <SecondFactor user={user} />
      <Tokens />
      <Deletion user={user} />
    </Page>
  );
}
