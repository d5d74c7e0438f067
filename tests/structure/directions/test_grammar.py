"""Directions from names. The names are invented, and their labels are what the words mean."""

from collections import defaultdict

import pytest

from composite_index.structure.directions import direction_of_name
from composite_index.structure.directions.vocabulary import LANGUAGES, STEM_KEY, lists_of

BETTER = """
life_expectancy; GDPpc; MedianHouseholdIncome; lifeExp; Never smoked (%); Children not in poverty; Non-smokers
Free of disease; Disability-free life expectancy; Reduction in child mortality; Poverty reduction; Cancer survival
Households not without water; Reduction in households with no toilet; Low crime; Absence of violence
Employment rate of disabled people; Disabled people in employment; Vaccination against disease; Health spending
Doctors per 1,000 deaths; Literacy among the poor; People with diabetes who received treatment; No. of doctors
Infants less than 6 months old who are breastfed; Children below 5 years with insurance
No health problems; Per capita income; Non-agricultural employment; Population above the poverty line
Tasa de alfabetización; Población sin pobreza; esperanza_de_vida; Vacunación contra la tuberculosis
Matrículas no ensino médio; Domicílios com água encanada; Taux d'emploi des personnes handicapées; Espérance de vie
Beschäftigungsquote; Aerzte je 1000 Einwohner; Masernimpfquote; Haushaltseinkommen; Krankenhausbetten; Nichtraucher
Tasso di occupazione; Raccolta differenziata dei rifiuti; Reddito pro capite
Remittances received; Hydrogen investment; Homes with a smoke alarm fitted (higher is better); Pro-social skills
Corruption score (worst 0-100 best); Literacy rate by sex and disability; Indigenous graduates; Carbon capture
Control of corruption; Waste management; Households with water; Accès au réseau sans fil
Investissements privés; Reduktion von Feinstaub; Tertiary or non-tertiary diploma; Economic growth
"""
WORSE = """
under5_mortality; InfantMortality; UNEMP_RATE; pct_pov; NEETs; CO2 per head; PM2.5; childpoverty
Households without a toilet (%); Households without a dishwasher; Not in education, employment or training
No access to clean water; Lack of insurance; Low income; Reduction in income; Income below 60% of the median
Deaths per 1,000 live births; Deaths without medical care; Income inequality; Treatment failure; Vaccine refusal
Out-of-pocket health spending; Little or no schooling; No water and no toilet; Neither working nor in school
Toilet not available; Population (% unemployed); Pupils on free school meals; Graduates who are unemployed
Población analfabeta; Viviendas sin drenaje; Ni estudia ni trabaja; Ingresos bajos; tasa_desempleo
Taxa de mortalidade infantil; Domicílios sem banheiro; Taux de chômage; Jeunes sans diplôme; Part des non diplômés
Jugendarbeitslosenquote; Säuglingssterblichkeit; Saeuglingssterblichkeit; Schulabgänger ohne Abschluss; Kinderarmut
Tasso di disoccupazione; Famiglie senza riscaldamento; Povertà relativa; Giovani che non lavorano
Unsafe sanitation; Delayed treatment; Low-income energy burden; House price to income ratio; Distance to a doctor
Press freedom (best 0-100 worst); Share of income spent on rent; Households lacking water; Overqualified workers
Ratio of pupils who tested positive; Deaths that occur at home; Insecticide sales; Saneamiento inadecuado
"""
SILENT = """
Population; Area (km2); Land area; density; v12; X1; B01001_001E; Working-age population; Median age; Live births
Non-Hispanic; Age not stated; Población; Población indígena; Einwohner; Superficie; Popolazione; 人口
People per doctor (physicians); Agriculture (% of GDP); No.; %; (; Traffic growth
Indigenous population; Water; Trade in goods; Non-food items; Tax rate; Fertility rate; Ratio of population to nurses
"""
# Words that pull both ways, or a rank, which may run either way.
IN_DOUBT = """
Flood plan; Unemployment benefits; Unemployed graduates; Income of the poor; Diabetics in treatment; Loss prevention
Victims who told the police; Noise below the limit; Cancer referrals seen within 14 days; Disabled children at school
Deprivation rank; Income decile; Mortality (inverted); Schools (poor areas); No flood plan; Pobreza: programas
Waste disposal; Export subsidies; Malaria campaign
"""


def names(text):
    return [name for line in text.strip().splitlines() for name in line.split("; ")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [(BETTER, 1), (WORSE, -1), (SILENT, None), (IN_DOUBT, None)],
    ids=["better", "worse", "silent", "in doubt"],
)
def test_names(text, expected):
    assert [name for name in names(text) if direction_of_name(name) != expected] == []


def test_an_empty_name_and_an_endless_one():
    assert direction_of_name("") is None
    assert direction_of_name("no " * 5000) is None


def test_the_lists_are_well_formed_and_agree():
    kinds = defaultdict(set)
    for language in LANGUAGES:
        for entry, kind in ((entry, kind) for kind, listed in lists_of(language) for entry in listed):
            kinds[entry.removeprefix("*")].add(kind)
            assert entry.endswith("*") or not entry.startswith("*"), entry
            first, *rest = entry.split()
            assert entry.isascii() and "," not in entry
            assert "*" not in first or (not rest and len(first.strip("*")) >= STEM_KEY), entry
    assert {entry: kind for entry, kind in kinds.items() if len(kind) > 1} == {}
