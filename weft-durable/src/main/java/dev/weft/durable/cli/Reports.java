package dev.weft.durable.cli;

import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunReader;
import java.util.List;

/** Prints what the commands find, in one format. */
interface Reports {
    void list(RunReader reader, Selection selection);

    void show(RunReader reader, RunInfo run);

    void history(List<RunEvent> events);

    void outcome(Actions.Outcome outcome);

    void check(List<String> variables, List<RunInfo> unchecked, List<RunInfo> refused);
}
