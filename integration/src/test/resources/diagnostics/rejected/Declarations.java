import dev.weft.*;

class Declarations {
    @Suspends @Blocking void both() {} // error: both is @Suspends, so it cannot also be @Blocking. Remove one of the two

    @Suspends native void outside(); // error: a native method cannot suspend

    interface Waits {
        @Suspends void run();
    }

    static class InheritsThenBlocks implements Waits {
        @Blocking public void run() {} // error: run inherits @Suspends, so it cannot also be @Blocking. Remove @Blocking
    }

    static class OverridesPlain implements Runnable {
        @Suspends public void run() {} // error: it overrides the plain method Runnable.run, whose callers cannot suspend. Mark Runnable.run @Suspends too, or mark this one @Blocking instead
    }

    static class OverridesGeneric implements Comparable<String> {
        @Suspends public int compareTo(String other) { return 0; } // error: overrides the plain method Comparable.compareTo
    }

    interface OverridesObject {
        @Suspends String toString(); // error: overrides the plain method Object.toString
    }

    static class ImplementsBoth implements Waits, Runnable {
        public void run() {} // error: run inherits @Suspends, but it overrides the plain method Runnable.run
    }

    static class Base {
        @Suspends public void run() {}
    }

    static class InheritsForPlain extends Base implements Runnable {} // error: Base.run suspends, but here it also stands for the plain method Runnable.run

    static class ToldOnce extends InheritsForPlain {}

    interface HasDefault {
        default void run() {}
    }

    static class HidesDefault extends Base implements HasDefault {} // error: also stands for the plain method HasDefault.run

    interface Joins extends Waits, Runnable {} // error: Waits.run suspends, but here it also stands for the plain method Runnable.run

    static class Box<T> {
        @Suspends public void accept(T value) {}
    }

    static class Strings extends Box<String> implements java.util.function.Consumer<String> {} // error: Box.accept suspends, but here it also stands for the plain method Consumer.accept
}
