package dev.rowhaul.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected names are those that dbextractors 2.2.1 and mage-ai 0.9.80 give. */
class MageNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CustomerID      | customerid
            Order Date      | order_date
            unit-price      | unitprice
            Price (%)       | price
            CREATEDAT$DATE  | createdatdate
            Číslo dokladu   | číslo_dokladu
            Order           | _order
            status          | _status
            _type           | _type
            A               | _a
            ZONE            | _zone
            __x__y_         | x_y
            2fa code        | letter_2fa_code
            m²              | m²
            İL              | il
            ΚΩΔΙΚΟΣ_ΠΕΛΑΤΗ  | κωδικος_πελατη
            """)
    void cleansAName(String source, String target) {
        assertThat(Names.MAGE.apply(source)).isEqualTo(target);
    }

    @Test
    void cutsALongNameAsPostgresDoes() {
        assertThat(Names.MAGE.apply("Č".repeat(40))).isEqualTo("č".repeat(31));
    }
}
