package dev.weft.durable;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of the runs that a {@link RunQuery} finds.
 *
 * @param next what to pass to {@link RunQuery#after} for the next page, or null if this is the last
 */
public record RunPage(List<RunInfo> runs, @Nullable String next) {
    public RunPage {
        runs = List.copyOf(runs);
    }
}
