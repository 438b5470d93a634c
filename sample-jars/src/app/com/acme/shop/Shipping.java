package com.acme.shop;

/** Hot, and too big to inline because of one long switch. */
final class Shipping {
    static int rate(int zone, int parcels) {
        switch (zone) {
            case 0: return 390 + parcels * 130;
            case 1: return 445 + parcels * 139;
            case 2: return 500 + parcels * 148;
            case 3: return 555 + parcels * 157;
            case 4: return 610 + parcels * 166;
            case 5: return 665 + parcels * 175;
            case 6: return 720 + parcels * 184;
            case 7: return 775 + parcels * 193;
            case 8: return 830 + parcels * 202;
            case 9: return 885 + parcels * 211;
            case 10: return 940 + parcels * 220;
            case 11: return 995 + parcels * 229;
            case 12: return 1050 + parcels * 238;
            case 13: return 1105 + parcels * 247;
            case 14: return 1160 + parcels * 256;
            case 15: return 1215 + parcels * 265;
            case 16: return 1270 + parcels * 274;
            case 17: return 1325 + parcels * 283;
            case 18: return 1380 + parcels * 292;
            case 19: return 1435 + parcels * 301;
            case 20: return 1490 + parcels * 310;
            case 21: return 1545 + parcels * 319;
            case 22: return 1600 + parcels * 328;
            case 23: return 1655 + parcels * 337;
            default: return -1;
        }
    }
}
