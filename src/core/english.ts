import { stem } from "porter2";

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words that hold a sentence together and say nothing of its subject. */
export const STOP_WORDS = wordSet(`
  a an the this that these those some any each every all both such other another own same
  i me my mine myself we us our ours ourselves you your yours yourself he him his himself
  she her hers herself it its itself they them their theirs themselves
  what which who whom whose when where why how whether
  am is are was were be been being have has had having do does did doing done
  can cannot could shall should will would might must
  can't couldn't won't wouldn't shouldn't mustn't don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't
  and or but nor if then than because as so while although though
  of in on at to for from by with about into onto over under up down out off through during
  before after above below between again there here
  not no very too also just only more most much many ever please
`);

/** Forms that no suffix rule leads back to their word. Those with a second meaning are left out. */
const IRREGULAR = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,
  child children,choose chose chosen,come came,draw drew drawn,drink drank drunk,drive drove driven,eat ate eaten,
  fall fell fallen,feed fed,feel felt,fight fought,find found,fly flew flown,foot feet,forget forgot forgotten,
  freeze froze frozen,get got gotten,give gave given,go went gone goes,grow grew grown,hear heard,hide hid hidden,
  hold held,index indices,keep kept,know knew known,lead led,lend lent,lose lost,make made,man men,mean meant,
  meet met,mouse mice,overwrite overwrote overwritten,pay paid,person people,rebuild rebuilt,
  rewrite rewrote rewritten,ride rode ridden,run ran,say said,see saw seen,sell sold,send sent,show shown,
  sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,steal stole stolen,swim swam swum,
  take took taken,teach taught,tell told,think thought,throw threw thrown,tooth teeth,understand understood,
  wake woke woken,wear wore worn,win won,woman women,write wrote written`
    .split(",")
    .flatMap((line) => {
      const [word = "", ...forms] = line.trim().split(" ");
      return forms.map((form): [string, string] => [form, word]);
    }),
);

/** For a folded word. Anything but plain English letters comes back as it is. */
export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stem(IRREGULAR.get(word) ?? word) : word;
}

/** "user's" is "user" and "we've" is "we", but "can't" is not "can". */
export function withoutClitic(word: string): string {
  return word.includes("'") ? word.replace(/'(?:s|m|d|re|ve|ll)$/, "") : word;
}
