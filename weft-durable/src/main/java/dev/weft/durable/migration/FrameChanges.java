package dev.weft.durable.migration;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** How stored frames map to today's methods. One thread fills it, and after that it is only read. */
public final class FrameChanges {
    /** A label or a variable of a {@code @Durable} method. */
    public record Member(String method, String name) {}

    /** One version of a {@code @Durable} method. */
    public record Version(String method, int number) {}

    /** The successor of each lost label. */
    public final Map<Member, String> labels = new LinkedHashMap<>();

    public final Map<Member, Migrator> locals = new LinkedHashMap<>();
    public final Set<Member> dropped = new LinkedHashSet<>();

    /** What takes a frame from each version to the next. */
    public final Map<Version, Consumer<FrameDraft>> versions = new LinkedHashMap<>();

    /** The successor of a lost label, then the successor of that, and so on. */
    public Stream<String> successorsOf(Member lost) {
        Set<String> chain = new LinkedHashSet<>();
        String next = labels.get(lost);
        while (next != null && chain.add(next)) {
            next = labels.get(new Member(lost.method, next));
        }
        return chain.stream();
    }

    /** Whether a variable may be lost. The position of a for-each loop goes with the loop's variable. */
    public boolean isDropped(String method, String local) {
        return dropped.contains(new Member(method, local))
                || dropped.contains(new Member(method, local.replaceFirst("^for ([^:]*).*", "$1")));
    }
}
