package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Listing.Filter;
import dev.weft.durable.store.Listing.Position;
import dev.weft.durable.store.Rows.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which runs {@link RunReader#list(RunQuery)} finds. A query is immutable: each method returns a new one, and replaces
 * what an earlier call of that method said. A run's age counts from its creation.
 *
 * <pre>{@code
 * RunQuery failures = RunQuery.all().workflow("order").status(RunInfo.Status.FAILED).newerThan(Duration.ofDays(1));
 * }</pre>
 */
public final class RunQuery {
    private static final int MAX_LIMIT = 10_000;

    /** Only {@link #with} changes one, before it is shared. */
    private static final class Terms implements Cloneable {
        Set<RunInfo.Status> statuses = EnumSet.allOf(RunInfo.Status.class);
        int limit = 100;
        boolean oldestFirst;

        @Nullable
        String workflow;

        @Nullable
        String parent;

        @Nullable
        String text;

        @Nullable
        Long from;

        @Nullable
        Long until;

        @Nullable
        Long minAge;

        @Nullable
        Long maxAge;

        @Nullable
        Position after;

        Terms copy() {
            try {
                return (Terms) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    private final Terms terms;

    private RunQuery(Terms terms) {
        this.terms = terms;
    }

    /** Every run, the newest first, 100 to a page. */
    public static RunQuery all() {
        return new RunQuery(new Terms());
    }

    public RunQuery workflow(String name) {
        return with(next -> next.workflow = Columns.name(name, "name"));
    }

    /** Only the runs that have one of these statuses. */
    public RunQuery status(RunInfo.Status... statuses) {
        return status(List.of(statuses));
    }

    /** Only the runs that have one of these statuses. */
    public RunQuery status(Collection<RunInfo.Status> statuses) {
        return with(next -> next.statuses = Set.copyOf(statuses));
    }

    /** Only the runs that this one has spawned. */
    public RunQuery childrenOf(String id) {
        return with(next -> next.parent = Columns.name(id, "id"));
    }

    /**
     * Only the runs with this text in their id; or, if they have failed or are stuck, in their error. The case of ASCII
     * letters is ignored. A search that finds few runs reads through an index of all that the other terms allow.
     */
    public RunQuery containing(String text) {
        String clean = Columns.text(requireNonNull(text, "text"));
        return with(next -> next.text = clean.isEmpty() ? null : clean);
    }

    /** Only the runs that are at least this old, by the database's clock. */
    public RunQuery olderThan(Duration age) {
        return with(next -> next.minAge = Columns.age(age, "age"));
    }

    /** Only the runs that are less than this old, by the database's clock. */
    public RunQuery newerThan(Duration age) {
        return with(next -> next.maxAge = Columns.age(age, "age"));
    }

    /** Only the runs that were created at {@code from} or later, and before {@code until}. */
    public RunQuery createdBetween(Instant from, Instant until) {
        return with(next -> {
            next.from = Columns.millis(from, "from");
            next.until = Columns.millis(until, "until");
        });
    }

    public RunQuery oldestFirst() {
        return with(next -> next.oldestFirst = true);
    }

    /** How many runs a page holds, from 1 to 10,000. */
    public RunQuery limit(int runs) {
        if (runs < 1 || runs > MAX_LIMIT) {
            throw new IllegalArgumentException("limit must be from 1 to " + MAX_LIMIT + ", but is " + runs);
        }
        return with(next -> next.limit = runs);
    }

    /** The page after the one whose {@link RunPage#next} this is. Runs that come and go meanwhile do not shift the others. */
    public RunQuery after(String cursor) {
        String[] parts = requireNonNull(cursor, "cursor").split(":", 2);
        if (parts.length < 2 || !parts[0].matches("-?[0-9]{1,18}")) {
            throw new IllegalArgumentException("cursor must come from RunPage.next, but is \"" + cursor + "\"");
        }
        return with(next -> next.after = new Position(Long.parseLong(parts[0]), Columns.name(parts[1], "cursor")));
    }

    static String cursor(Position last) {
        return last.created() + ":" + last.id();
    }

    private RunQuery with(Consumer<Terms> change) {
        Terms next = terms.copy();
        change.accept(next);
        return new RunQuery(next);
    }

    int pageSize() {
        return terms.limit;
    }

    Filter filter() {
        Set<Status> stored = EnumSet.noneOf(Status.class);
        terms.statuses.stream()
                .filter(status -> status != RunInfo.Status.OVERDUE)
                .forEach(status -> stored.add(Status.valueOf(status.name())));
        return new Filter(
                terms.workflow,
                terms.parent,
                stored,
                terms.statuses.contains(RunInfo.Status.OVERDUE),
                terms.text,
                terms.from,
                terms.until,
                terms.minAge,
                terms.maxAge,
                terms.oldestFirst,
                terms.after);
    }
}
