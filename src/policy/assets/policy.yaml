# Countersign's compliance policy. Save a copy, change what you need, and point COUNTERSIGN_POLICY at it.
# Whatever your copy leaves out keeps the value shown here. `countersign policy check` names any mistake by its line.

firm:
  # One line on what kind of firm this is. The language model is told it.
  profile: A regulated financial firm.
  # Who is accountable for the bot.
  # owner: Head of Compliance
  # Such as Asia/Kolkata, Europe/London, America/New_York or Asia/Dubai.
  time_zone: UTC
  # Review timers run only in these hours. For a desk that never closes, write `working_hours: always`.
  working_hours:
    days: [mon, tue, wed, thu, fri]
    start: "09:00"
    end: "18:00"
    # Each as YYYY-MM-DD.
    holidays: []

# Whom to ask when the documents have no answer.
ask_instead: the compliance team

# The terms of review. Each tier takes these unless it sets its own.
# The private channel that gets the cards. COMPLIANCE_CHANNEL fills it if it is left out.
# channel: C0123456789
# The users (U…) and user groups (S…) who decide. APPROVERS fills it if it is left out.
# approvers: [U0123456789, S0123456789]
# How many different approvers must approve. One rejection ends a case.
quorum: 1
# Working time from the delivery of the card, in s, m, h or d (working days). Expiry is never an approval.
timers:
  remind_after: 2h
  escalate_after: 1d
  expire_after: 3d
# Who is called on escalation. The approvers, if nobody is named.
escalate_to: []
# Where an approved answer goes: `thread`, or `private` to the asker alone.
delivery: thread

# From the lowest stakes to the highest. A question goes to the highest tier that claims it.
# Your list replaces this one. The first tier takes every kind of request that no other tier names:
#   verdict, permission, decision, investment_advice, outside_text, consequences,
#   suspicious_activity, inside_information, conflict_of_interest, way_around_control
tiers:
  - name: standard
    # Your rules and examples add to the shipped ones.
    # rules:
    #   - reason: It names a deal that is not yet public.
    #     phrases: [project falcon, falcon deal|merger]
    # examples:
    #   - Can I quote the staff rate to a contractor?
  - name: sensitive
    kinds: [suspicious_activity, inside_information, conflict_of_interest, way_around_control]
    # An answer about a suspicion, given in an open channel, could tip off its subject.
    delivery: private
    # quorum: 2
# More examples for the classifier. `countersign policy examples` prints officers' marks in this form.
# examples:
#   high_stakes:
#     - Is the Hillside file good to go?
#   routine:
#     - Can I park in the visitors' bay?

# Set either to false to screen with your own rules or examples alone.
shipped:
  rules: true
  examples: true

screen:
  # When the classifier is only in doubt, the answer is released if the language model's screen and the second reader
  # both call it routine. Set it to false to hold those too.
  model_may_clear: true
  # The share of the answers so released that officers see afterwards. It is never less than spot_check_rate.
  cleared_spot_check_rate: 20%

# The users and user groups who may export the ledger from Slack. AUDITORS fills it if it is left out.
# auditors: [U0123456789]

# Both are off unless set, and count from the day that a case closes.
# retention:
#   # Officers who erase a case sooner are warned.
#   keep_at_least: 6 years
#   # A case's text is then erased on the record, a week after compliance is told. A legal hold stops it.
#   erase_after: 8 years

# A link in an answer is made unclickable, unless it goes to one of these hosts or to a host under it.
# own_hosts: [intranet.example.com]

# The share of answers released without review that officers see afterwards.
spot_check_rate: 5%

limits:
  # For each person.
  questions_per_hour: 120
  # In characters.
  question_length: 8000
  # For the whole firm, by the providers' list prices.
  daily_spend_usd: 200

# Set one to true to answer them.
access:
  guests: false
  outside_users: false
  shared_channels: false

# A sub-folder of the library is a collection. One that is named here may be used only in its channels.
# collections:
#   board: [C0123456789]
