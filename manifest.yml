# Creates the Slack app: see docs/slack.md, which also has the changes for HTTP mode.
display_information:
  name: Countersign
  description: Cited answers from the firm's documents, with compliance review and a verifiable record.
  background_color: "#14324f"
features:
  bot_user:
    display_name: Countersign
    always_online: false
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /countersign
      description: Help, your questions, the library and the compliance desk
      usage_hint: help | status | docs | queue | standing | publish | erase | keep | export
      should_escape: true
  shortcuts:
    - name: Ask Countersign
      type: message
      callback_id: ask
      description: Ask about this message, privately
oauth_config:
  scopes:
    bot:
      - app_mentions:read # questions
      - channels:history # follow-ups, edits, missed mentions, and finding a post whose outcome is unknown
      - groups:history # the same in private channels
      - im:history # the same in direct messages
      - channels:read # whether a channel is shared with outsiders
      - groups:read # whether the compliance channel is private
      - im:read # direct messages that were missed during an outage
      - chat:write # steps, answers and cards
      - im:write # private answers
      - files:read # attachments; without it, the answer says that they were not read
      - files:write # page pictures and exports
      - commands # /countersign
      - users:read # names, guests and outside users
      - usergroups:read # approvers and auditors named by group; remove it if you name people only
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - app_home_opened
      - message.channels
      - message.groups
      - message.im
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
