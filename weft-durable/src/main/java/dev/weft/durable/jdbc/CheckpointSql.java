package dev.weft.durable.jdbc;

import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statement that writes checkpoints. It takes them from a relation {@code c} that has the {@link #COLUMNS}. */
final class CheckpointSql {
    /**
     * @param type PostgreSQL's
     * @param inStep its value in SQL, if that is the same for every {@linkplain Kind#STEP step}
     */
    record Column(
            String name,
            String type,
            Function<Change, @Nullable Object> value,
            @Nullable String inStep) {
        Column(String name, String type, Function<Change, @Nullable Object> value) {
            this(name, type, value, null);
        }
    }

    static final List<Column> COLUMNS = List.of(
            new Column("id", "text", change -> change.lease().id()),
            new Column("epoch", "int8", change -> change.lease().epoch()),
            new Column("number", "int8", Change::number),
            new Column("state", "bytea", Change::state),
            new Column("place", "text", change -> change.progress().place()),
            new Column("sequence", "int8", change -> change.progress().sequence()),
            new Column("attempts", "int8", change -> (long) change.progress().attempts()),
            new Column("cancels_seen", "int8", change -> change.progress().cancelsSeen()),
            new Column("events", "text", Change::history),
            new Column("status", "text", change -> change.status().name(), "'RUNNING'"),
            new Column("deadline", "int8", change -> change.wake().deadline(), "NULL"),
            new Column("delay", "int8", change -> change.wake().delay(), "NULL"),
            new Column("awaits", "text", change -> change.wake().signal(), "NULL"),
            new Column("signals_seen", "int8", change -> change.wake().signalsSeen(), "0"),
            new Column("children_awaited", "int8", change -> change.wake().childrenDone(), "NULL"),
            new Column("consumed", "int8", Change::consumed, "NULL"),
            new Column("error", "text", Change::error, "NULL"));

    /**
     * A database sets up every part of a statement each time that it runs, so the common checkpoints have constants in
     * place of parameters, and most of their statement folds away. Each kind can also write those before it.
     */
    enum Kind {
        /** The run goes on executing, and has taken no signal. */
        STEP,
        /** The run has taken no signal. */
        PLAIN,
        CONSUMING;

        static Kind of(Change change) {
            if (change.consumed() != null) {
                return CONSUMING;
            }
            boolean goesOn = change.status() == Status.RUNNING && change.wake().equals(Wake.NONE);
            return goesOn && change.error() == null ? STEP : PLAIN;
        }

        /** The columns that are parameters. They are the first of all the columns. */
        List<Column> parameters() {
            return this == STEP ? STEP_PARAMETERS : COLUMNS;
        }

        List<Column> constants() {
            return COLUMNS.subList(parameters().size(), COLUMNS.size());
        }
    }

    private static final List<Column> STEP_PARAMETERS =
            COLUMNS.stream().takeWhile(column -> column.inStep == null).toList();

    private CheckpointSql() {}

    /**
     * A signal, a cancellation or a child's end may arrive after the run has looked and before this is written, when its sender still
     * sees a running run and wakes nothing. The counters on the row catch that, since the row is read under its lock.
     *
     * <p>A write whose answer was lost is sent again, and the first copy may arrive at any later time. Its number keeps it
     * from replacing a later checkpoint. The counts of dead workers are cleared unless the run goes on executing from the
     * state that was already stored, which is no progress.
     *
     * @param from the clause that defines {@code c}
     * @param scheduling {@link #scheduling}, or nothing if the status and the due time stay as they are
     */
    static String update(String from, String now, String scheduling) {
        return """
                UPDATE weft_run SET
                  {scheduling} state = coalesce(c.state, weft_run.state), place = c.place, sequence = c.sequence,
                  attempts = c.attempts, cancels_seen = c.cancels_seen, awaits = c.awaits, error = c.error,
                  stuck_on = '', updated = {now}, deadline = coalesce(c.deadline, {now} + c.delay),
                  lease_writes = c.number, lapses = lapses * {stays}, alone = alone * {stays}, crashes = crashes * {stays},
                  children_awaited = c.children_awaited,
                  history = CASE WHEN lease_writes < c.number THEN history || c.events ELSE history END
                {from}
                WHERE weft_run.id = c.id AND lease_epoch = c.epoch AND lease_writes <= c.number
                  AND {running}
                """.replace("{from}", from)
                .replace("{stays}", "CAST(c.state IS NULL AND c.status = 'RUNNING' AS INTEGER)")
                .replace("{running}", Leases.IS_RUNNING)
                .replace("{scheduling}", scheduling)
                .replace("{now}", now);
    }

    /** The assignments to the columns that are indexed. */
    static String scheduling(String dueWhileRunning) {
        return """
                status = c.status, due = CASE
                  WHEN c.status = 'RUNNING' THEN {running}
                  WHEN c.status = 'READY' THEN {now}
                  WHEN c.status <> 'WAITING' THEN NULL
                  WHEN cancels > c.cancels_seen OR (c.awaits IS NOT NULL AND signals_sent > c.signals_seen)
                    OR children_done >= c.children_awaited THEN {now}
                  ELSE coalesce(c.deadline, {now} + c.delay) END,
                """.replace("{running}", dueWhileRunning);
    }
}
