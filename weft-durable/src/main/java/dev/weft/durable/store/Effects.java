package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.NewRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint writes besides its run's row, in the same transaction. Most checkpoints have none. Applying them twice
 * does no harm.
 *
 * @param dropsStepValues whether to delete the run's {@link Values.Kind#STEP} values, before adding {@code values}
 * @param turnsPage whether to move the history out of the row
 * @param tellsParent whether the run is a child that has ended
 */
public record Effects(
        List<NewRun> children,
        boolean dropsStepValues,
        List<Values.Value> values,
        States.Write state,
        boolean turnsPage,
        boolean tellsParent) {

    public static final Effects NONE = new Effects(List.of(), false, List.of(), States.Write.NONE, false, false);

    public boolean isEmpty() {
        return equals(NONE);
    }

    /** Applies the effects of those checkpoints that have an outcome, and so have been written and have locked their rows. */
    public static void apply(Connection connection, String now, List<Change> group, List<Optional<Counters>> outcomes)
            throws SQLException {
        Batches batches = null;
        for (int i = 0; i < group.size(); i++) {
            if (outcomes.get(i).isPresent() && !group.get(i).effects().isEmpty()) {
                batches = batches == null ? new Batches() : batches;
                batches.add(group.get(i), outcomes.get(i).get());
            }
        }
        if (batches != null && !batches.fullHistories.isEmpty()) {
            // Turning pages costs the whole group several round trips. Those that are half full go now, so that the
            // next groups need none.
            for (int i = 0; i < group.size(); i++) {
                int length = outcomes.get(i).map(Counters::historyLength).orElse(0);
                if (!group.get(i).effects().turnsPage && History.isHalfFull(length)) {
                    batches.fullHistories.add(group.get(i).lease().id());
                }
            }
        }
        if (batches != null) {
            batches.send(connection, now);
        }
    }

    /** The effects of a group of checkpoints, sorted by statement, so that each statement takes one round trip. */
    private static final class Batches {
        final List<@Nullable Object[]> children = new ArrayList<>();
        final List<@Nullable Object[]> droppedValues = new ArrayList<>();
        final List<@Nullable Object[]> values = new ArrayList<>();
        final List<@Nullable Object[]> droppedStates = new ArrayList<>();
        final List<@Nullable Object[]> states = new ArrayList<>();
        final List<String> fullHistories = new ArrayList<>();
        final List<String> endedChildren = new ArrayList<>();

        void add(Change change, Counters counters) {
            String id = change.lease().id();
            Effects effects = change.effects();
            // A cancellation that the parent has yet to see came too early to find these children.
            boolean cancelled = counters.cancels() > change.progress().cancelsSeen();
            effects.children.forEach(child -> children.add(Runs.values(child, id, cancelled)));
            if (effects.dropsStepValues) {
                droppedValues.add(Sql.row(id));
            }
            effects.values.forEach(value -> values.add(Sql.row(id, value.kind(), value.name(), value.bytes())));
            if (effects.state.clears()) {
                droppedStates.add(Sql.row(id));
            }
            if (effects.state.bytes() != null) {
                states.add(Sql.row(id, effects.state.number(), effects.state.bytes()));
            }
            if (effects.turnsPage) {
                fullHistories.add(id);
            }
            if (effects.tellsParent) {
                endedChildren.add(id);
            }
        }

        void send(Connection connection, String now) throws SQLException {
            Sql.batch(connection, Runs.insert(now), children);
            Sql.batch(connection, "DELETE FROM weft_value WHERE run = ? AND kind = 'STEP'", droppedValues);
            Sql.batch(connection, "INSERT INTO weft_value VALUES (?, ?, ?, ?)" + Values.OR_REPLACE, values);
            Sql.batch(connection, "DELETE FROM weft_state WHERE run = ?", droppedStates);
            Sql.batch(connection, "INSERT INTO weft_state VALUES (?, ?, ?) ON CONFLICT DO NOTHING", states);
            History.turnPages(connection, fullHistories);
            Notices.tellParents(connection, endedChildren);
        }
    }
}
