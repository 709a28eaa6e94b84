import { assert } from "@std/assert";
import * as fc from "fast-check";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { estimateTokens } from "../../src/lib/text/tokens.ts";

const ratioOf = (text: string) => estimateTokens(text) / encode(text).length;

Deno.test("estimateTokens() is close above the truth for code and prose", () => {
  for (const path of ["src/core/engine/store.ts", "src/cli/main.ts", "LICENSE", "deno.json"]) {
    const ratio = ratioOf(Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url)));
    assert(ratio >= 0.95 && ratio < 1.7, `${path}: ${ratio}`);
  }
});

Deno.test("estimateTokens() is at most 5% under for encoded data and other scripts", async () => {
  const patterns = [
    /^[A-Za-z0-9+/]{1500}$/,
    /^[0-9a-f]{1500}$/,
    /^[a-z ]{1500}$/,
    /^[ -~]{1500}$/,
    /^[0-9, ]{1500}$/,
    /^[\u4e00-\u9fa5]{500}$/,
    /^[\uac00-\ud7a3]{500}$/,
    /^[\u3041-\u3094]{500}$/,
  ];
  const samples = [
    ...(await Promise.all(
      patterns.map((pattern) =>
        fc.sample(fc.stringMatching(pattern), { seed: 1, numRuns: 2, unbiased: true })
      ),
    )).flat(),
    ...[
      "计算订单的总金额，并在库存不足时通知仓库。",
      "在庫が足りない場合は、倉庫に通知して注文を保留する。",
      "재고가 부족하면 창고에 알리고 주문을 보류한다. ",
      "Если товара не хватает, склад получает уведомление. ",
      "Jeśli brakuje towaru, magazyn otrzymuje powiadomienie. ",
      "यदि स्टॉक कम है तो गोदाम को सूचित करें। ",
      "ЕСЛИ ТОВАРА НЕ ХВАТАЕТ, СКЛАД ПОЛУЧАЕТ УВЕДОМЛЕНИЕ. ",
      "ΑΝ ΤΟ ΑΠΟΘΕΜΑ ΔΕΝ ΕΠΑΡΚΕΙ ΕΙΔΟΠΟΙΕΙΤΑΙ Η ΑΠΟΘΗΚΗ ",
      "ଯଦି ଷ୍ଟକ୍ କମ୍ ଥାଏ ତେବେ ଗୋଦାମକୁ ଜଣାନ୍ତୁ ",
      "තොගය අඩු නම් ගබඩාවට දන්වන්න ",
      "库 存 不 足 时 通 知 仓 库 ",
      "1,0,12,7,255,3,0.5,9,41,8,",
      "\t\t}\r\n",
    ].map((sentence) => sentence.repeat(20)),
  ];
  for (const text of samples) {
    assert(ratioOf(text) >= 0.95, `${text.slice(0, 30)}: ${ratioOf(text)}`);
  }
});
