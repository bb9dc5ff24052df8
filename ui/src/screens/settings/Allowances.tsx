import { Button } from "../../controls/Button";
import { Empty } from "../../controls/Notes";
import { attempt, useCall } from "../../host";
import type { Allowance } from "../../protocol";
import { t } from "../../words";
import { Await } from "../parts";

export function Allowances() {
  const found = useCall("allowances", {});
  const row = (allowance: Allowance) => (
    <li key={`${allowance.subject} ${allowance.place}`}>
      <div class="row-main">
        <b>{allowance.title}</b>
        <small>{allowance.place ?? t("allowed.anywhere")}</small>
      </div>
      <Button onClick={() => attempt("withdraw", allowance).then(found.reload)}>
        {t("allowed.withdraw")}
      </Button>
    </li>
  );
  return (
    <Await loaded={found}>
      {(list) =>
        list.length ? (
          <>
            <small>{t("allowed.intro")}</small>
            <ul class="rows">{list.map(row)}</ul>
          </>
        ) : (
          <Empty icon="shield-check" title={t("allowed.empty")} text={t("allowed.advice")} />
        )
      }
    </Await>
  );
}
