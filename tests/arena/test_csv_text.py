from holdem_arena.reports.csv_text import csv_text


def test_no_cell_is_a_formula_and_numbers_stay_numbers():
    text = csv_text([{"=name": " -a;b", "won": -1.5}])
    assert text.splitlines() == ['"\'=name","won"', '"\' -a;b",-1.5']


def test_cells_go_by_their_keys():
    text = csv_text([{"a": 1, "b": 2}, {"c": 5, "a": 3}])
    assert text.splitlines() == ['"a","b","c"', '1,2,""', '3,"",5']
    assert csv_text([]) == ""
