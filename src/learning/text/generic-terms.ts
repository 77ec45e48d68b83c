// The build replaces this module with its value, so that no command has to stem these words.
import { termsOf } from "./terms.ts";

/** English function words never become terms. Those of other languages do, since "die" or "sin" can be a subject. */
const WORDS = {
  english: `add bug change check code continue create error file fix get go good help implement improve issue like look
    make need new next one problem remove run see set show something task thing try update use using want way work write`,
  german: `der die das den dem des ein eine einen einem einer eines und oder aber nicht für mit von vom zu zum zur bei
    beim im auf aus nach über um ist sind wird werden wenn dass bitte neue fehler beheben hinzufügen ändern erstellen`,
  dutch: "de het een van en voor met op te aan bij naar niet dat als zijn fout toevoegen oplossen maken",
  french: `le la les un une du et ou pour avec dans sur au ce cette est sont que qui ne pas par lors erreur ajouter
    corriger créer modifier`,
  spanish: `el los las una unos del al para con por es su se lo sin como cuando añadir agregar corregir arreglar crear
    actualizar`,
  portuguese: "uma da das em na nos nas ao com não erro adicionar corrigir criar atualizar",
  italian: "il gli uno di della dei delle nel nella alla sul che non errore aggiungere correggere creare",
  polish: "dla na się nie od po przy oraz jest błąd dodaj dodać napraw naprawić",
  turkish: "bir bu ile için hata ekle düzelt",
  russian: `для на по из от до за при не что как это или если когда ошибка добавить добавь исправить исправь создать
    сделать обновить`,
  arabic: "في من على إلى عن مع خطأ إصلاح إضافة",
  hindi: "का की के को में से पर और है लिए करें जोड़ें ठीक",
  chinese: "修复 添加 增加 修改 更新 实现 创建 错误 问题 一个 这个 使用",
  japanese: "修正 追加 変更 更新 作成 実装 問題 エラー バグ",
  korean: "수정 추가 변경 구현 오류 버그 문제 하기 하는 에서 으로 합니다 해주세요",
};

export const GENERIC_TERMS = termsOf(Object.values(WORDS).join(" "));
