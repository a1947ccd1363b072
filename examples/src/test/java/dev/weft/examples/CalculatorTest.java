package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.text.ParseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalculatorTest {
    private static final int MILLION = 1_000_000;

    @ParameterizedTest
    @CsvSource({"1 + 2 * 3, 7", "(1 + 2) * 3, 9", "10 - 3 - 2, 5", "' 2 * -(3 - -4) ', -14"})
    void evaluates(String text, long value) throws ParseException {
        assertThat(Calculator.evaluate(text)).isEqualTo(value);
    }

    @Test
    void survivesAMillionBrackets() throws ParseException {
        assertThat(Calculator.evaluate("(1+".repeat(MILLION) + "0" + ")".repeat(MILLION)))
                .isEqualTo(MILLION);
    }

    @Test
    void saysWhereItWentWrongHoweverDeep() {
        assertThatThrownBy(() -> Calculator.evaluate("(".repeat(MILLION) + "1"))
                .isInstanceOf(ParseException.class)
                .hasMessage("expected a closing bracket at character 1000002");
        assertThatThrownBy(() -> Calculator.evaluate("1 2")).hasMessage("expected +, - or * at character 3");
        assertThatThrownBy(() -> Calculator.evaluate("")).hasMessage("expected a number at character 1");
    }
}
