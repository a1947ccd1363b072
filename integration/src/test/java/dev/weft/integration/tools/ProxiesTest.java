package dev.weft.integration.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import dev.weft.Blocking;
import dev.weft.Generator;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;

/** Mocks and proxies of suspending methods. One call in the source is one call that they see. */
@Blocking
class ProxiesTest {
    public interface Prices {
        @Suspends
        int price(String item, Generator.Out<String> log);
    }

    public static class Catalogue implements Prices {
        @Override
        public int price(String item, Generator.Out<String> log) {
            if (item.equals("slow")) {
                log.yield("waiting");
            }
            return item.length();
        }

        @Suspends
        public int twice(String item, Generator.Out<String> log) {
            return 2 * price(item, log);
        }
    }

    public static final class Sealed extends Catalogue {}

    @ParameterizedTest
    @ValueSource(classes = {Prices.class, Catalogue.class, Sealed.class})
    void aMockAnswersAndRecordsOneCall(Class<? extends Prices> type) {
        Prices prices = mock(type);
        when(prices.price(eq("slow"), any())).thenReturn(42);

        assertThat(ask(prices, "slow")).containsExactly("42");

        verify(prices).price(eq("slow"), any());
        verifyNoMoreInteractions(prices);
    }

    @Test
    void aRealObjectOfAMockedClassStillSuspends() {
        assertThat(ask(mock(Catalogue.class), "slow")).containsExactly("0");

        assertThat(ask(new Catalogue(), "slow")).containsExactly("waiting", "4");
    }

    @Test
    void aSpySeesTheCallsThatItMakesOnItself() {
        Catalogue catalogue = spy(new Catalogue());
        doReturn(21).when(catalogue).price(eq("tea"), any());

        assertThat(Generator.<String>of(out -> out.yield("" + catalogue.twice("tea", out)))
                        .next())
                .isEqualTo("42");

        verify(catalogue).twice(eq("tea"), any());
        verify(catalogue).price(eq("tea"), any());
        verifyNoMoreInteractions(catalogue);
    }

    @Test
    void aSpysRealMethodSuspendsAndCountsOnce() {
        Catalogue catalogue = spy(new Catalogue());

        assertThat(ask(catalogue, "slow")).containsExactly("waiting", "4");

        verify(catalogue).price(eq("slow"), any());
        verifyNoMoreInteractions(catalogue);
    }

    static final class Rates {
        @Suspends
        static int today() {
            return 1;
        }
    }

    @Test
    void aStubOfAStaticMethodReachesSuspendingCallersWhileItLasts() {
        try (var rates = mockStatic(Rates.class)) {
            rates.when(Rates::today).thenReturn(42);

            assertThat(Rates.today()).isEqualTo(42);
            assertThat(Generator.<Integer>of(out -> out.yield(Rates.today())).next())
                    .isEqualTo(42);
        }
        assertThat(Generator.<Integer>of(out -> out.yield(Rates.today())).next())
                .isEqualTo(1);
    }

    public static class Slow implements SuspendingSupplier<Integer, RuntimeException> {
        @Override
        public Integer get() {
            Weft.sleep(Duration.ofMillis(1));
            return 40;
        }
    }

    @Test
    void anAnswerSeesTheRealResultAndItsOwnIsReturned() {
        Slow slow = spy(new Slow());
        doAnswer(call -> (Integer) call.callRealMethod() + 2).when(slow).get();

        assertThat(Weft.call(() -> slow.get())).isEqualTo(42);
        assertThat(Weft.call(slow)).isEqualTo(42);
    }

    @Test
    void aGeneratorCannotYieldThroughAnAnswer() {
        Catalogue catalogue = spy(new Catalogue());
        doAnswer(call -> (Integer) call.callRealMethod() + 2).when(catalogue).price(any(), any());

        assertThatIllegalStateException()
                .isThrownBy(() -> ask(catalogue, "slow"))
                .withMessageContaining("plain frame");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpringProxyIsAlwaysCalledAndCannotBeSuspended(boolean subclass) {
        var advised = new ArrayList<String>();
        var factory = new ProxyFactory(new Catalogue());
        factory.setProxyTargetClass(subclass);
        factory.addAdvice((MethodInterceptor) call -> {
            advised.add(call.getMethod().getName());
            return (int) call.proceed() + 100;
        });
        Prices prices = (Prices) factory.getProxy();

        assertThat(ask(prices, "tea")).containsExactly("103");
        assertThat(advised).containsExactly("price");
        assertThatIllegalStateException()
                .isThrownBy(() -> ask(prices, "slow"))
                .withMessageContaining("springframework");
    }

    /** Spring gives the proxy every interface of its target, and so the one that marks a woven lambda too. */
    @Test
    void aProxyOfALambdaIsAPlainFrameToo() {
        Prices lambda = (item, log) -> new Catalogue().price(item, log);
        var factory = new ProxyFactory(lambda);
        factory.addAdvice((MethodInterceptor) call -> (int) call.proceed() + 100);
        Prices prices = (Prices) factory.getProxy();

        assertThat(ask(prices, "tea")).containsExactly("103");
        assertThatIllegalStateException().isThrownBy(() -> ask(prices, "slow")).withMessageContaining("plain frame");
    }

    private static List<String> ask(Prices prices, String item) {
        try (var answers = Generator.<String>of(out -> out.yield("" + prices.price(item, out)))) {
            return answers.stream().toList();
        }
    }
}
