import { Button, Center, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Download } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { useState } from "react";
import { http, replyOf } from "@/api/client";
import type { Api } from "@/api/types";
import { FormDialog } from "@/ui/dialogs";
import { download } from "@/ui/download";
import { GuardedButton } from "@/ui/guarded";
import { ResultDialog } from "@/ui/ResultDialog";
import { Section } from "@/ui/Section";
import { Snippet } from "@/ui/Snippet";
import { CodeInput } from "../inputs";
import { refreshSession } from "../session";
import { ProofDialog, whyNoProof } from "./ProofDialog";

export function SecondFactor({ user }: { user: Api["User"] }) {
  const [asked, setAsked] = useState<"begin" | "renew" | "remove">();
  const [enrolment, setEnrolment] = useState<Api["Enrolment"]>();
  const [codes, setCodes] = useState<Api["RecoveryCodes"]>();
  const close = () => setAsked(undefined);
  const isOn = user.has_second_factor;
  return (
    <Section
      title="Second factor"
      description={
        isOn
          ? "On. Signing in takes a code from your authenticator, or a recovery code."
          : "Off. With one, signing in also takes a code from an authenticator app."
      }
      actions={
        <>
          {isOn && (
            <Button variant="default" onClick={() => setAsked("renew")}>
              Renew the recovery codes
            </Button>
          )}
          <GuardedButton
            variant="default"
            whyNot={whyNoProof(user)}
            onClick={() => setAsked(isOn ? "remove" : "begin")}
          >
            {isOn ? "Turn off" : "Set up an authenticator"}
          </GuardedButton>
        </>
      }
    >
      {asked === "begin" && (
        <ProofDialog
          title="Set up an authenticator"
          description="First show that it is you."
          action="Continue"
          onSubmit={(body) => replyOf(http.POST("/api/v1/me/totp", { body })).then(setEnrolment)}
          onClose={close}
        />
      )}
      {asked === "renew" && (
        <ProofDialog
          title="Renew the recovery codes"
          description="The codes that you have now will stop working."
          action="Make new codes"
          onSubmit={(body) =>
            replyOf(http.POST("/api/v1/me/totp/recovery-codes", { body })).then(setCodes)
          }
          onClose={close}
        />
      )}
      {asked === "remove" && (
        <ProofDialog
          title="Turn the second factor off?"
          description="Your password alone will then sign you in."
          action="Turn it off"
          danger
          onSubmit={(body) => http.DELETE("/api/v1/me/totp", { body }).then(refreshSession)}
          onClose={close}
        />
      )}
      {!asked && enrolment && (
        <Scan {...enrolment} onConfirmed={setCodes} onClose={() => setEnrolment(undefined)} />
      )}
      {!asked && !enrolment && codes && (
        <RecoveryCodes text={codes.recovery_codes.join("\n")} onClose={() => setCodes(undefined)} />
      )}
    </Section>
  );
}

type ScanProps = Api["Enrolment"] & {
  onConfirmed: (codes: Api["RecoveryCodes"]) => void;
  onClose: () => void;
};

function Scan({ uri, secret, onConfirmed, onClose }: ScanProps) {
  const [code, setCode] = useInputState("");
  async function confirm() {
    onConfirmed(await replyOf(http.POST("/api/v1/me/totp/confirm", { body: { code } })));
    await refreshSession();
  }
  return (
    <FormDialog
      title="Scan this with your app"
      action="Turn on"
      onSubmit={confirm}
      onClose={onClose}
    >
      <Center>
        {/* Scanners need black on white and a white margin, in either theme. */}
        <QRCodeSVG value={uri} size={216} marginSize={4} title="QR code for your authenticator" />
      </Center>
      <Snippet label="Or type this key" text={secret} />
      <CodeInput
        description="The six digits that the app then shows."
        inputMode="numeric"
        value={code}
        onChange={setCode}
        data-autofocus
      />
    </FormDialog>
  );
}

function RecoveryCodes({ text, onClose }: { text: string; onClose: () => void }) {
  return (
    <ResultDialog
      title="Keep your recovery codes"
      once
      onClose={onClose}
      actions={
        <Button
          variant="default"
          leftSection={<Download />}
          onClick={() => download("rodent-lab-recovery-codes.txt", `${text}\n`)}
        >
          Download
        </Button>
      }
    >
      <Text size="sm">
        If you lose your authenticator, each of these works once in place of its code. They are
        shown only now.
      </Text>
      <Snippet label="Recovery codes" text={text} />
    </ResultDialog>
  );
}
