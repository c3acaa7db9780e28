reckon_folder(operations USES adapters channels events feeds intake merchant messages metrics proof resources workflows)
# These only wait for servers.
set_source_files_properties(access.cc annotations.cc approvals.cc bank_preview.cc previews.cc channel_changes.cc requested_channel.cc credentials.cc decisions.cc hand_matches.cc difference_list.cc doctor.cc
  acceptances.cc actions.cc imports.cc propose_mapping.cc undo.cc rebuild_approval.cc journals.cc overview.cc payout_choices.cc payouts.cc prune.cc recovery.cc statement_batches.cc statement_watch.cc search.cc users.cc
  live/asking.cc live/channel_sources.cc live/notifications.cc live/polling.cc
  bulk_decisions.cc bulk_doubts.cc bulk_journals.cc bulk_requests.cc causes.cc taking_back.cc write_offs.cc
  day_obstacles.cc record_caveats.cc month_close.cc month_obstacles.cc month_steps.cc
  activity_journals.cc uploads.cc uploaded_file.cc upload_imports.cc PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(notices/notifier.cc notices/wording.cc notices/writer.cc PROPERTIES COMPILE_OPTIONS -O0)
