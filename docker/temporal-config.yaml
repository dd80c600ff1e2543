# Temporal's dynamic configuration.

# Otherwise the server reports to Temporal's makers, to ask about newer versions.
frontend.enableServerVersionCheck:
  - value: false
