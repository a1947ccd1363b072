package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Status;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Finds and counts runs among millions. Runs are indexed by status and then by age, so a page is merged from the first
 * few entries under each status, and no row is read until it is known to be on the page.
 */
public final class Listing {
    /** A run is overdue once it has been due for longer than this. */
    public static final long OVERDUE_MILLIS = 60_000;

    private static final Set<Status> MAY_BE_OVERDUE = EnumSet.of(Status.READY, Status.RUNNING, Status.WAITING);

    /** A run's place in the order of creation. */
    public record Position(long created, String id) {}

    /**
     * Which runs to find. Null allows any.
     *
     * @param statuses those wanted of the runs that are not overdue
     * @param text part of the id, or of the error of a run that has failed or is stuck
     * @param from the earliest time of creation
     * @param until a time that creation must be before
     * @param after where the last page ended
     */
    public record Filter(
            @Nullable String workflow,
            @Nullable String parent,
            Set<Status> statuses,
            boolean overdue,
            @Nullable String text,
            @Nullable Long from,
            @Nullable Long until,
            @Nullable Long minAge,
            @Nullable Long maxAge,
            boolean oldestFirst,
            @Nullable Position after) {}

    /** How many runs of a workflow have a status, and how many of those are overdue. */
    public record Count(String workflow, Status status, long all, long overdue) {}

    /** The conditions of a query, and their parameters. */
    private static final class Conditions {
        final StringJoiner sql = new StringJoiner(" AND ");
        final List<Object> values = new ArrayList<>();

        /** Adds a condition, unless its value is null. */
        void add(String condition, @Nullable Object value) {
            if (value != null) {
                sql.add(condition);
                values.addAll(value instanceof List<?> several ? several : List.of(value));
            }
        }
    }

    private final Database database;

    /** As a subquery, it is worked out once, and not for each row. */
    private final String now;

    private final String isOverdue;

    public Listing(Database database) {
        this.database = database;
        this.now = "(SELECT " + database.now() + ")";
        this.isOverdue = "due < " + now + " - " + OVERDUE_MILLIS;
    }

    public List<Position> find(Filter filter, int limit) throws SQLException {
        List<String> statuses = new ArrayList<>();
        for (Status status : Status.values()) {
            boolean onTime = filter.statuses.contains(status);
            boolean late = filter.overdue && MAY_BE_OVERDUE.contains(status);
            if (onTime || late) {
                String timing = onTime == late || !MAY_BE_OVERDUE.contains(status)
                        ? ""
                        : late ? " AND " + isOverdue : " AND (due IS NULL OR NOT " + isOverdue + ")";
                // A run's children are found by their own index, which the concatenation leaves as the only choice.
                statuses.add((filter.parent == null ? "status" : "status || ''") + " = '" + status + "'" + timing);
            }
        }
        if (statuses.isEmpty()) {
            return List.of();
        }
        String order = filter.oldestFirst ? " ORDER BY created, id LIMIT ?" : " ORDER BY created DESC, id DESC LIMIT ?";
        StringJoiner union = new StringJoiner(" UNION ALL ", "", order);
        List<Object> values = new ArrayList<>();
        for (String status : filter.parent == null ? statuses : List.of(String.join(" OR ", statuses))) {
            Conditions conditions = conditions(filter, status.contains("FAILED") || status.contains("STUCK"));
            conditions.sql.add("(" + status + ")");
            union.add("SELECT * FROM (SELECT created, id FROM {runs} WHERE " + conditions.sql + order + ") AS found");
            values.addAll(conditions.values);
            values.add(limit);
        }
        return Schema.browse(
                database,
                tables -> union.toString().replace("{runs}", tables.runs()),
                row -> new Position(row.getLong(1), row.getString(2)),
                values,
                limit);
    }

    private Conditions conditions(Filter filter, boolean searchesErrors) {
        Conditions conditions = new Conditions();
        conditions.add(filter.parent == null ? "workflow = ?" : "workflow || '' = ?", filter.workflow);
        conditions.add("parent = ?", filter.parent);
        conditions.add("created >= ?", filter.from);
        conditions.add("created < ?", filter.until);
        conditions.add("created <= " + now + " - ?", filter.minAge);
        conditions.add("created > " + now + " - ?", filter.maxAge);
        if (filter.after != null) {
            conditions.add(
                    "(created, id) " + (filter.oldestFirst ? ">" : "<") + " (?, ?)",
                    List.of(filter.after.created, filter.after.id));
        }
        if (filter.text != null) {
            String pattern = "%" + filter.text.replaceAll("[%_!]", "!$0") + "%";
            String like = (database.isShared() ? " ILIKE" : " LIKE") + " ? ESCAPE '!'";
            if (searchesErrors) {
                conditions.add(
                        "(id" + like + " OR status || '' IN ('FAILED', 'STUCK') AND error" + like + ")",
                        List.of(pattern, pattern));
            } else {
                conditions.add("id" + like, pattern);
            }
        }
        return conditions;
    }

    public List<Count> counts() throws SQLException {
        return Schema.browse(
                database,
                tables -> "SELECT workflow, status, count(*), count(*) FILTER (WHERE " + isOverdue
                        + ") FROM weft_run GROUP BY workflow, status",
                row -> new Count(row.getString(1), Status.valueOf(row.getString(2)), row.getLong(3), row.getLong(4)));
    }
}
