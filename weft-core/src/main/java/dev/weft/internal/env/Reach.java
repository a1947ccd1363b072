package dev.weft.internal.env;

/** Who could end a wait. A simulation uses this to decide whether its clock may jump, and whether it has deadlocked. */
public enum Reach {
    /** Only a timer, or work of the same environment. */
    INSIDE,
    /** Whoever has the channel or lock: most likely another task, but possibly a plain thread. */
    SHARED,
    /** Anyone: Weft cannot see what is behind a future, a callback or an awaitable. */
    OUTSIDE;

    public static Reach insideIf(boolean inside) {
        return inside ? INSIDE : OUTSIDE;
    }
}
