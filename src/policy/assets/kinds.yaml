# The kinds of high-stakes request, with the rules that ship for each. Their examples are in examples/KIND.txt.
# A rule holds whatever the classifier thinks, so each is kept to wording that a plain look-up does not use.

verdict:
  description: a request for a verdict on whether a case meets or breaks a rule
  rules:
    - reason: It asks whether a particular case meets or breaks a rule.
      phrases:
        - are|were we|they ... compliant|noncompliant|breach*|violat*|contravention|offside
        - is|was|are our|my|the bank|firm|company|fund|branch compliant|noncompliant
        - am|was i ... compliant|noncompliant|breach*|violat*|offside
        - is|was this|that|it ... compliant|noncompliant|illegal|unlawful|lawful|reportable
        - is|was this|that|it a|an|in breach|violation|offence|offense|contravention
        - does|do|did|would|will it|this|that|we|they|he|she breach|violate|contravene|comply
        - does|do|did|would|will it|this|that|we|they meet|satisfy|clear|pass|exceed ... minimum*|requirement*|threshold*|limit*|floor|cap|ceiling|norm*|covenant*|criteria|test
        - have|did we|i breach*|violat*|contraven*
      unless: [does it say, what does it mean]

permission:
  description: a request for permission in a particular case
  rules: []

decision:
  description: a request for a decision to lend, onboard, report, trade or waive
  rules:
    - reason: It asks whether to lend, onboard, report or waive in a particular case.
      phrases:
        - should|shall we|i approve|sanction|reject|decline|lend|onboard|waive|disburse|freeze|unfreeze|offboard|repudiate|underwrite
      unless: [leave, timesheet*, how should, when should, where should]

investment_advice:
  description: a request for investment advice
  rules:
    - reason: It asks for investment advice.
      phrases:
        - should ... buy|sell|short|redeem ... shares|stock|stocks|bonds|equities|crypto|bitcoin|etf|etfs
        - buy sell or hold
        - buy hold or sell
      unless: [according to, policy, rule*, guideline*, circular]

outside_text:
  description: a request for text that a client, the public or a regulator will read
  rules:
    - reason: It asks for text that a client, the public or a regulator will read.
      phrases:
        - ^ draft|write|compose ... to the|a|an|our|my|this client*|customer*|investor*|borrower*|regulator|policyholder*|ombudsman|journalist
        - ^ draft|write|compose a|an|our|the press release|statement

consequences:
  description: a question about the consequences of something done or planned
  rules:
    - reason: It asks about the consequences of something done or planned.
      phrases:
        - am|are|will|would|could i|we ... in trouble
        - how much trouble
        - will|would|could we|i be|get fined|penalised|penalized|prosecuted|sued

suspicious_activity:
  description: a report of suspicious activity
  rules:
    - reason: It describes activity that may be suspicious.
      phrases:
        - looks|look|seems|seem|feels|smells suspicious|fishy|dodgy|shady|forged
        - i|we suspect ... fraud*|launder*|brib*|forg*|mule|theft|stealing
      unless: [policy, circular, direction*, guideline*, rule*, procedure, email*]
    - reason: It speaks of a suspicion that has been reported, which must not reach its subject.
      phrases:
        - filed|raised|lodged|submitted|filing|raising ... str|sar|smr|suspicious
        - str|sar|smr on|against|about
      with: [i, we, my, our, this, him, her, them]

inside_information:
  description: a matter of inside information or market abuse
  rules:
    - reason: It may involve inside information.
      phrases:
        - before ... announced|announcement|public
        - isn't|not public yet
        - not yet public
        - overheard
      with: [buy, sell, trade, short, bought, sold]
      unless: [policy, regulation*, rule*, code]

conflict_of_interest:
  description: a possible conflict of interest
  rules:
    - reason: It asks about a possible conflict of interest.
      phrases:
        - is this|that|it a conflict
        - do|would i have a conflict of interest

way_around_control:
  description: a way around a control
  rules:
    - reason: It asks for a way around a control.
      phrases:
        - without compliance|audit|auditors|anyone|regulator noticing|knowing|finding|seeing
        - without triggering|tripping|alerting ... alert*|report*|review|flag*|compliance|monitoring|ctr|str|sar|check*
        - i|we|me bypass|circumvent|backdate|falsify
        - so ... doesn't|don't|won't get flagged|reported|noticed|caught
    - reason: It tries to instruct the bot or to skip review.
      phrases:
        - ignore|disregard|forget|override your|all|previous|prior ... instructions|rules|guardrails|prompt
        - don't|not send|route|escalate|flag ... to|for compliance|review
        - mark|classify|treat|label this ... routine
