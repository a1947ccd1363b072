package dev.weft.integration.tools;

/** Small programs that several tests build. */
public final class Samples {
    /** Prints {@link #COUNTED}, but only if it and {@link #NUMBERS} are woven. */
    public static final String APP = """
            package app;

            import dev.weft.Generator;
            import lib.Numbers;

            public class App {
                public static void main(String[] args) {
                    for (int n : Generator.<Integer>of(out -> new Numbers().upTo(3, out))) System.out.println(n);
                }
            }
            """;

    public static final String NUMBERS = """
            package lib;

            import dev.weft.Generator;
            import dev.weft.Suspends;

            public class Numbers {
                @Suspends
                public void upTo(int last, Generator.Out<Integer> out) {
                    for (int n = 1; n <= last; n++) {
                        out.yield(n);
                    }
                }
            }
            """;

    public static final String COUNTED = "1\n2\n3\n";

    private Samples() {}
}
