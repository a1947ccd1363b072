package dev.weft.internal.local;

import static java.util.Objects.requireNonNull;

import dev.weft.internal.env.Uncaught;
import org.jspecify.annotations.Nullable;

/**
 * The values of coroutine-locals: an immutable list, newest first, with at most one entry for each.
 *
 * <p>A mirrored value can change, so its entry holds a {@link Mirror}, which belongs to one job. Other jobs share the list
 * only if it has none, and otherwise take a {@link #copy}.
 */
public final class Bindings {
    private static final int INDEX_SIZE = 8;

    private final LocalKey<?> key;
    private final @Nullable Object value;
    private final @Nullable Mirror<?> mirror;
    private final @Nullable Bindings rest;

    /** Whether this entry or a later one has a mirror. */
    public final boolean hasMirrors;

    /**
     * The entries without a mirror that have been read, by the slots of their keys; the first to take a slot keeps it. Threads
     * may race to fill it, since all that they read of an entry is final.
     */
    private Bindings @Nullable [] index;

    private Bindings(LocalKey<?> key, @Nullable Object value, @Nullable Mirror<?> mirror, @Nullable Bindings rest) {
        this.key = key;
        this.value = value;
        this.mirror = mirror;
        this.rest = rest;
        this.hasMirrors = mirror != null || (rest != null && rest.hasMirrors);
    }

    /** Bindings for the same job, in which {@code key} has this value. */
    public static <T> Bindings bind(@Nullable Bindings outer, LocalKey<T> key, @Nullable T value) {
        Bindings others = find(outer, key) == null ? outer : without(outer, key);
        return key.mirrored == null
                ? new Bindings(key, value, null, others)
                : new Bindings(key, null, new Mirror<>(key.mirrored, value), others);
    }

    /** The value of a key among the current thread's bindings, or null if it has none. */
    @SuppressWarnings("unchecked")
    public static <T> @Nullable T get(@Nullable Bindings installed, LocalKey<T> key) {
        Bindings[] index = installed == null ? null : installed.index;
        Bindings entry = index == null ? null : index[key.slot & (index.length - 1)];
        return (T) (entry != null && entry.key == key ? entry.value : search(installed, key));
    }

    private static @Nullable Object search(@Nullable Bindings installed, LocalKey<?> key) {
        Bindings found = find(installed, key);
        if (installed == null || found == null) {
            return null;
        }
        if (found.mirror != null) {
            return found.mirror.capture();
        }
        Bindings[] index = installed.index;
        if (index == null) {
            installed.index = index = new Bindings[INDEX_SIZE];
        }
        int slot = key.slot & (index.length - 1);
        if (index[slot] == null) {
            index[slot] = found;
        }
        return found.value;
    }

    static @Nullable Bindings find(@Nullable Bindings bindings, LocalKey<?> key) {
        Bindings each = bindings;
        while (each != null && each.key != key) {
            each = each.rest;
        }
        return each;
    }

    private static @Nullable Bindings without(@Nullable Bindings bindings, LocalKey<?> key) {
        if (bindings == null || bindings.key == key) {
            return bindings == null ? null : bindings.rest;
        }
        return new Bindings(bindings.key, bindings.value, bindings.mirror, without(bindings.rest, key));
    }

    /**
     * The same values, for another job.
     *
     * @param installed whether these are the current thread's bindings, so that the thread has the mirrored values
     */
    public static @Nullable Bindings copy(@Nullable Bindings bindings, boolean installed) {
        if (bindings == null || !bindings.hasMirrors) {
            return bindings;
        }
        Mirror<?> mirror = bindings.mirror == null ? null : bindings.mirror.copy(installed);
        return new Bindings(bindings.key, bindings.value, mirror, copy(bindings.rest, installed));
    }

    /** Puts the mirrored values in the current thread, oldest first, so that of two which mirror one state the newer wins. */
    public static void install(@Nullable Bindings bindings) {
        if (bindings != null && bindings.hasMirrors) {
            install(bindings.rest);
            if (bindings.mirror != null) {
                bindings.mirror.install();
            }
        }
    }

    /** Reads the mirrored values back from the current thread, and gives it those that it had before. */
    public static void withdraw(@Nullable Bindings bindings) {
        for (Bindings each = bindings; each != null && each.hasMirrors; each = each.rest) {
            if (each.mirror != null) {
                each.mirror.withdraw();
            }
        }
    }

    /** Like {@link #withdraw}, for bindings that will never be installed again. It reads nothing back. */
    public static void abandon(@Nullable Bindings bindings) {
        for (Bindings each = mirrored(bindings); each != null; each = mirrored(each.rest)) {
            requireNonNull(each.mirror).abandon();
        }
    }

    /** Tells the mirrors that their job is ending. Returns the first failure that one of them has for it. */
    public static @Nullable Throwable finish(@Nullable Bindings bindings, boolean abruptly) {
        Throwable first = null;
        for (Bindings each = mirrored(bindings); each != null; each = mirrored(each.rest)) {
            Throwable failure = requireNonNull(each.mirror).finish(abruptly);
            if (first == null) {
                first = failure;
            } else if (failure != null) {
                Uncaught.report(failure);
            }
        }
        return first;
    }

    /** Whether a thread can change from one to the other without moving any mirrored value. */
    public static boolean haveSameMirrors(@Nullable Bindings one, @Nullable Bindings other) {
        Bindings left = mirrored(one);
        Bindings right = mirrored(other);
        while (left != right && left != null && right != null && left.mirror == right.mirror) {
            left = mirrored(left.rest);
            right = mirrored(right.rest);
        }
        return left == right;
    }

    /** The first entry that has a mirror, or null if none has. */
    private static @Nullable Bindings mirrored(@Nullable Bindings bindings) {
        for (Bindings each = bindings; each != null && each.hasMirrors; each = each.rest) {
            if (each.mirror != null) {
                return each;
            }
        }
        return null;
    }
}
