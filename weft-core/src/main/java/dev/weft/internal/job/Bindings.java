package dev.weft.internal.job;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of coroutine-locals: an immutable list with at most one entry for each. */
public final class Bindings {
    final LocalKey<?> local;
    public final @Nullable Object value;
    final @Nullable Bindings rest;

    private Bindings(LocalKey<?> local, @Nullable Object value, @Nullable Bindings rest) {
        this.local = local;
        this.value = value;
        this.rest = rest;
    }

    public static Bindings bind(@Nullable Bindings outer, LocalKey<?> local, @Nullable Object value) {
        return new Bindings(local, value, without(outer, local));
    }

    public static @Nullable Bindings find(@Nullable Bindings bindings, LocalKey<?> local) {
        Bindings each = bindings;
        while (each != null && each.local != local) {
            each = each.rest;
        }
        return each;
    }

    private static @Nullable Bindings without(@Nullable Bindings bindings, LocalKey<?> local) {
        Bindings found = find(bindings, local);
        if (found == null) {
            return bindings;
        }
        List<Bindings> before = new ArrayList<>();
        for (Bindings each = bindings; each != null && each != found; each = each.rest) {
            before.add(each);
        }
        Bindings rest = found.rest;
        for (int i = before.size() - 1; i >= 0; i--) {
            rest = new Bindings(before.get(i).local, before.get(i).value, rest);
        }
        return rest;
    }

    /** Puts the mirrored values in their thread-locals. Returns what those held, in the order to put it back. */
    static @Nullable Bindings mirror(@Nullable Bindings bindings) {
        Bindings displaced = null;
        for (Bindings each = bindings; each != null; each = each.rest) {
            if (each.local.isMirrored()) {
                displaced = new Bindings(each.local, each.local.swapMirror(each.value), displaced);
            }
        }
        return displaced;
    }
}
