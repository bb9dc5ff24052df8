import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Actions } from "../dialogs/Actions";
import { t } from "../words";

export function Unsaved({ onStay, onLeave }: { onStay(): void; onLeave(): void }) {
  return (
    <Dialog look="prompt" icon="triangle-alert" title={t("unsaved.title")} onDismiss={onStay}>
      <p class="dialog-text">{t("unsaved.text")}</p>
      <Actions>
        <Button onClick={onLeave}>{t("unsaved.leave")}</Button>
        <Button look="primary" onClick={onStay}>
          {t("unsaved.stay")}
        </Button>
      </Actions>
    </Dialog>
  );
}
