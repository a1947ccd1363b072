package dev.weft;

/** Lets one test body run as either kind of generator or coroutine. */
enum Kind {
    STACKLESS,
    STACKFUL;

    interface Port<I, O> {
        @Suspends
        I yield(O value);

        @Suspends
        <J> I transferTo(Coroutine<J, O> next, J value);
    }

    interface Script<I, O> {
        @Suspends
        O run(Port<I, O> port, I first) throws Exception;
    }

    interface Sink<T> {
        @Suspends
        void yield(T element);
    }

    interface Producer<T> {
        @Suspends
        void run(Sink<T> out) throws Exception;
    }

    <T> Generator<T> generator(Producer<T> producer) {
        return this == STACKLESS
                ? Generator.of(out -> producer.run(out::yield))
                : Generator.stackful(out -> producer.run(out::accept));
    }

    <I, O> Coroutine<I, O> coroutine(Script<I, O> script) {
        return this == STACKLESS
                ? Coroutine.of((self, first) -> script.run(port(self), first))
                : Coroutine.stackful((fiber, first) -> script.run(port(fiber), first));
    }

    private static <I, O> Port<I, O> port(Coroutine.Self<I, O> self) {
        return new Port<>() {
            @Override
            public I yield(O value) {
                return self.yield(value);
            }

            @Override
            public <J> I transferTo(Coroutine<J, O> next, J value) {
                return self.transferTo(next, value);
            }
        };
    }

    private static <I, O> Port<I, O> port(Fiber<I, O> fiber) {
        return new Port<>() {
            @Override
            public I yield(O value) {
                return fiber.yield(value);
            }

            @Override
            public <J> I transferTo(Coroutine<J, O> next, J value) {
                return fiber.transferTo(next, value);
            }
        };
    }
}
